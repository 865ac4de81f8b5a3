/** Starts the map, and connects it to the rest of the page. */
import { say } from "../messages.js";
import { searchPins } from "./address.js";
import { getJson } from "./api.js";
import { onOverviewClick, tintOverview } from "./bearings.js";
import { find } from "./dom.js";
import { followKeys } from "./keys.js";
import { onLensChoice } from "./legend.js";
import { MapPage } from "./page.js";
import { darkScheme, readPalette } from "./palette.js";
import { followPointer } from "./pointing.js";
import { fitSheet, makeSheetDraggable, setSheetOpen } from "./sheet.js";
import { onSidebarChange, spotOf } from "./sidebar.js";
import { boxInSight, shifted } from "./viewport.js";

const CHECKING_MS = 30_000;
const TITLES_SCALE = 36;

/** @type {HTMLElement} */
const map = find("#map");
const page = new MapPage();
const { camera } = page;
const controls = [...map.querySelectorAll(".map-tools .buttons, .key, .map-zoom, .whereabouts")];

function measure() {
  const { x, y, width, height } = map.getBoundingClientRect();
  page.resize({ width, height, covered: fitSheet() });
  page.renderer.obstacles = controls.map((control) => shifted(control.getBoundingClientRect(), { x: -x, y: -y }));
}

function checkVersion() {
  // If the site is out of reach, the map at hand stays, and the next check tries again.
  if (!document.hidden) page.scene?.version.confirm().catch(() => {});
}

function pinPicksInSight() {
  const { left, top, right, bottom } = boxInSight({ ...camera.viewport, ...camera.destination });
  const view = [left, top, right - 1, bottom - 1].map(Math.round).join();
  page.go({ pins: { kind: "for-you", query: String(new URLSearchParams({ view, limit: "10" })) } });
}

async function flyToSerendipity() {
  const { address } = page;
  try {
    const movie = await getJson("serendipity/");
    if (page.address === address) page.select(movie.id, movie);
  } catch (error) {
    say(/** @type {Error} */ (error).cause === 404 ? "There is no movie left to find." : "That did not go through. Try again.", "error");
  }
}

/** What a link does on this page instead of leaving it. @param {HTMLAnchorElement} link */
function actionOf(link) {
  const { movie, tag } = link.dataset;
  const pins = link.closest("#search") && page.address.pins?.kind === "search" ? null : page.address.pins;
  if (movie) return () => page.select(Number(movie), spotOf(link), { pins });
  if (link.id === "serendipity") return flyToSerendipity;
  if (link.id === "deselect") return () => page.go({ movie: null });
  if (!tag) return null;
  return () => {
    page.go({ lens: { name: "tag", value: tag } });
    setSheetOpen(false);
    camera.flyTo(camera.whole);
  };
}

document.addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  const action = link && !opensElsewhere && !event.defaultPrevented && actionOf(link);
  if (!action) return;
  event.preventDefault();
  // The link is about to be replaced, and the focus would be lost with it.
  if (link.closest("#panel")) find(link.id === "deselect" ? "#canvas" : "#sidebar").focus({ preventScroll: true });
  action();
});

document.addEventListener("movsom:results", (event) => {
  const { target, detail: found } = /** @type {CustomEvent} */ (event);
  const input = find("#search [name=q]");
  if (target !== input.form || (found.length && document.activeElement !== input)) return;
  page.go({ pins: searchPins(input.value.trim()) }, { replace: page.address.pins?.kind === "search", found });
});
document.addEventListener("movsom:changed", () => page.layers.refresh());
document.addEventListener("visibilitychange", checkVersion);
setInterval(checkVersion, CHECKING_MS);
addEventListener("popstate", () => page.restore());
darkScheme.addEventListener("change", () => {
  page.change({ palette: readPalette() });
  page.layers.loadLens();
  if (page.scene) tintOverview(page.scene);
});

for (const menu of map.querySelectorAll("details")) {
  document.addEventListener("pointerdown", (event) => {
    if (!event.composedPath().includes(menu)) menu.open = false;
  });
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    find("summary", menu).focus();
  });
}
find("#zoom-in").addEventListener("click", () => page.zoomBy(2));
find("#zoom-out").addEventListener("click", () => page.zoomBy(0.5));
find("#zoom-whole").addEventListener("click", () => camera.flyTo(camera.whole));
find("#here").addEventListener("click", pinPicksInSight);
find("#pins button").addEventListener("click", () => page.go({ pins: null }));
find("#retry").addEventListener("click", () => page.open(map.dataset.key ?? ""));
onLensChoice((lens) => page.go({ lens }));
onOverviewClick(({ x, y }) => {
  setSheetOpen(false);
  camera.flyTo({ x, y, scale: Math.max(camera.destination.scale, TITLES_SCALE) });
});
onSidebarChange(() => {
  measure();
  page.markSidebar();
});
followPointer(find("#canvas"), page);
followKeys(find("#canvas"), page);
makeSheetDraggable(measure);

const observer = new ResizeObserver(measure);
for (const part of [map, ...controls]) observer.observe(part);
measure();
page.open(map.dataset.key ?? "");
