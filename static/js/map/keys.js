/** The map by keyboard. */
/** @import {MapPage} from "./page.js" */
/** @import {Scene} from "./scene.js" */
/** @import {Point} from "./viewport.js" */
import { find } from "./dom.js";
import { boxInSight, contains, middleOf } from "./viewport.js";

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: { x: -1, y: 0 }, ArrowRight: { x: 1, y: 0 }, ArrowUp: { x: 0, y: -1 }, ArrowDown: { x: 0, y: 1 } };
const PAN_PIXELS = 160;
const LONGEST_STEP = 12;

/** @param {HTMLCanvasElement} canvas @param {MapPage} page */
export function followKeys(canvas, page) {
  const { camera } = page;
  let steps = Promise.resolve();
  /** The movie that the arrows last reached: a walk is one entry in the history. @type {?number} */
  let reached = null;

  /** @param {Point} way */
  async function step(way) {
    const { scene } = page;
    if (!scene) return;
    const goal = { ...camera.viewport, ...camera.destination };
    const from = scene.selected && contains(boxInSight(goal), middleOf(scene.selected)) ? scene.selected : null;
    const cell = from ? nextMovie(scene, from, way) : nearestMovie(scene, goal);
    const movie = cell && (await scene.findMovie(cell));
    if (!movie) return announce("No more movies that way");
    page.select(movie.id, movie, { closeUp: !from, replace: reached !== null && reached === page.address.movie });
    reached = movie.id;
    const { own, predicted } = scene.starsOf(movie);
    const stars = own ? `you gave it ${own} stars` : predicted && `${predicted.toFixed(1)} stars predicted`;
    announce([movie.title, movie.year, stars].filter(Boolean).join(", "));
  }

  /** @param {Point} way */
  function pan(way) {
    const { x, y, scale } = camera.destination;
    camera.flyTo({ x: x + (way.x * PAN_PIXELS) / scale, y: y + (way.y * PAN_PIXELS) / scale, scale });
  }

  /** @type {Record<string, () => void>} */
  const actions = {
    "+": () => page.zoomBy(2),
    "=": () => page.zoomBy(2),
    "-": () => page.zoomBy(0.5),
    0: () => camera.flyTo(camera.whole),
    Enter: () => find("#sidebar").focus(),
    Escape: () => page.go({ movie: null }),
  };

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || (event.target !== canvas && event.target !== document.body)) return;
    const way = ARROWS[event.key];
    if (way && event.shiftKey) pan(way);
    else if (way) steps = steps.then(() => step(way));
    else if (actions[event.key]) actions[event.key]();
    else return;
    event.preventDefault();
  });
}

/** @param {string} text */
function announce(text) {
  find("#announcer").textContent = text;
}

/** Steps over empty cells. @param {Scene} scene @param {Point} from @param {Point} way */
function nextMovie(scene, from, way) {
  const ahead = Array.from({ length: LONGEST_STEP }, (_, count) => ({ x: from.x + way.x * (count + 1), y: from.y + way.y * (count + 1) }));
  return ahead.find((cell) => scene.holdsMovie(cell));
}

/** @param {Scene} scene @param {Point} point */
function nearestMovie({ chart }, point) {
  let nearest = { x: 0, y: 0, distance: Infinity };
  chart.eachMovie(chart.box, (x, y) => {
    const distance = Math.hypot(x + 0.5 - point.x, y + 0.5 - point.y);
    if (distance < nearest.distance) nearest = { x, y, distance };
  });
  return nearest;
}
