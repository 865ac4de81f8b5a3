/** @import {Address} from "./address.js" */
/** @import {Spot} from "./movies.js" */
/** @import {Screen, View} from "./viewport.js" */
import { readAddress, writeAddress } from "./address.js";
import { Version, latestOnly } from "./api.js";
import { showBearings, tintOverview } from "./bearings.js";
import { Camera } from "./camera.js";
import { Chart } from "./chart.js";
import { find } from "./dom.js";
import { Layers } from "./layers.js";
import { Movies } from "./movies.js";
import { Renderer } from "./renderer.js";
import { Scene } from "./scene.js";
import { setSheetOpen } from "./sheet.js";
import { isSidebarInUse, isSidebarLoading, loadSidebar, readMarks } from "./sidebar.js";
import { CARD_SCALE, boxAround, boxInSight, clamp, fitting, grown, middleOf } from "./viewport.js";

const NOTING_MS = 250;
const PERSONAL_SCALE = 14;
const PIN_MARGIN = 70;
const SPARE_CELLS = 1;

/** Keeps the address, the scene, the camera and the sidebar in step. */
export class MapPage {
  address = readAddress(location);
  camera = new Camera(() => this.#moved());
  renderer = new Renderer(find("#canvas"), this.camera, (isSettled) => this.#drawn(isSettled));
  layers = new Layers(this);
  #loading = latestOnly();
  #key = "";
  #noting = 0;
  /** Whether to fly to the selected movie once the sidebar has said where it lies. */
  #seeking = false;

  get scene() {
    return this.renderer.scene;
  }

  /** Loads a version, and changes over to it all at once. @param {string} key */
  open(key) {
    this.#key = key;
    const version = new Version(key, (newer) => newer !== this.#key && version.key === this.#key && this.open(newer));
    this.#showStatus(this.scene ? null : "loading");
    this.#loading(this.#load(version), (scene) => this.#enter(scene), () => {
      this.#key = this.scene?.version.key ?? key;
      this.#showStatus(this.scene ? null : "failed");
    });
  }

  /** @param {Partial<Scene>} parts */
  change(parts) {
    if (this.scene) Object.assign(this.scene, parts);
    this.renderer.request();
  }

  /** Goes to another address, by default as a new entry in the history. @param {Partial<Address>} changes */
  go(changes, { replace = false, found = /** @type {unknown[] | undefined} */ (undefined) } = {}) {
    this.#noteView();
    const before = this.address;
    this.address = { ...before, ...changes };
    if (writeAddress(before) !== writeAddress(this.address)) history[replace ? "replaceState" : "pushState"](null, "", writeAddress(this.address));
    this.#follow(before, found);
    this.#moved();
  }

  /** @param {number} id @param {?Spot} spot Its place, if that is known. */
  select(id, spot, { closeUp = true, replace = false, pins = this.address.pins } = {}) {
    const known = this.scene?.marked.find((movie) => movie.id === id);
    this.go({ movie: id, pins, view: null }, { replace });
    setSheetOpen(false);
    const place = spot ?? known;
    this.#seeking = !place;
    if (!place) return;
    this.change({ selected: place });
    const { scale } = this.camera.destination;
    this.camera.flyTo(closeUp && scale < CARD_SCALE ? this.#viewOf(place) : this.#viewOf(place, scale));
  }

  /** The view of the selected movie at another scale, if the camera is on that movie. @param {number} scale */
  followingAt(scale) {
    const movie = this.#followed();
    return movie && this.#viewOf(movie, scale);
  }

  /** A movie at the map's edge is off the middle, and must not be zoomed out of sight. @param {number} factor */
  zoomBy(factor) {
    const view = this.followingAt(this.camera.destination.scale * factor);
    if (view) this.camera.flyTo(view);
    else this.camera.zoomBy(factor);
  }

  /** @param {Screen} screen */
  resize(screen) {
    const movie = this.#followed();
    this.camera.resize(screen);
    if (movie && !this.#followed()) this.camera.flyTo(this.#viewOf(movie, this.camera.destination.scale));
  }

  /** After Back or Forward. */
  restore() {
    clearTimeout(this.#noting);
    const before = this.address;
    const { view, movie } = (this.address = readAddress(location));
    this.#follow(before);
    this.#seeking = !view && movie !== null && movie !== before.movie;
    if (!this.#seeking) this.camera.flyTo(view ?? this.#impliedView());
  }

  /** Marks the movie in the sidebar and its relatives. */
  async markSidebar() {
    const { scene } = this;
    const [marks, { movie }] = [readMarks(), this.address];
    if (isSidebarLoading()) return;
    try {
      await scene?.version.confirm();
    } catch {
      return;
    }
    if (!scene || scene !== this.scene || movie !== this.address.movie) return;
    const { selected } = marks;
    const hasMoved = scene.selected && selected && (scene.selected.x !== selected.x || scene.selected.y !== selected.y);
    this.change(marks);
    if (selected && (this.#seeking || hasMoved)) this.camera.flyTo(this.#viewOf(selected));
    this.#seeking = false;
  }

  /** @param {Version} version */
  async #load(version) {
    const chart = await Chart.load(version);
    const movies = new Movies(version, chart, () => this.renderer.request());
    if (this.scene) await movies.load(boxInSight(this.camera.viewport), this.camera.viewport.scale);
    return new Scene(version, chart, movies);
  }

  /** @param {Scene} scene */
  async #enter(scene) {
    const before = this.scene;
    // Someone may be typing a tag there, and a change to the catalogue alone leaves its places good.
    const keepsSidebar = before ? before.version.model === scene.version.model && isSidebarInUse() : scene.version.key === find("#map").dataset.key;
    this.renderer.scene = scene;
    this.camera.confine(scene.chart.box);
    this.#showStatus(null);
    tintOverview(scene);
    if (!keepsSidebar) this.#refreshSidebar(before?.selected ?? null);
    else if (!isSidebarLoading()) this.change(readMarks());
    if (!before) this.camera.jumpTo(this.address.view ?? this.#impliedView());
    const fitsPins = !before && !this.address.view && !this.address.movie;
    this.renderer.request();
    await Promise.all([this.layers.loadLens(), this.layers.loadPins()]);
    if (fitsPins && scene.pins.length) this.camera.flyTo(this.#impliedView());
  }

  /** Follows the selected movie to its place in a new version, if one was looking at it. @param {?Spot} was */
  async #refreshSidebar(was) {
    await loadSidebar(this.address.movie);
    const { selected } = readMarks();
    const { x, y, scale } = this.camera.destination;
    if (!selected) return;
    if (was) this.camera.flyTo({ x: x + selected.x - was.x, y: y + selected.y - was.y, scale });
    else this.#seeking = !this.address.view;
  }

  /** @param {Address} before @param {unknown[]} [found] */
  #follow(before, found) {
    // A choice made anew is loaded anew, so that it can be tried again.
    if (before.lens !== this.address.lens) this.layers.loadLens();
    if (before.pins !== this.address.pins) this.layers.loadPins(found);
    if (before.movie === this.address.movie) return;
    this.change({ selected: null, kin: [], evidence: [] });
    loadSidebar(this.address.movie);
  }

  /** The view that the address leads to if it names none. */
  #impliedView() {
    const { selected = null, pins = [] } = this.scene ?? {};
    if (selected) return this.#viewOf(selected);
    const { viewport, whole } = this.camera;
    if (!pins.length || !this.address.pins) return whole;
    const tools = find(".map-tools").offsetHeight;
    const view = fitting({ ...viewport, covered: viewport.covered + tools }, boxAround(pins), PIN_MARGIN);
    const scale = clamp(view.scale, whole.scale, CARD_SCALE * 0.75);
    return { x: view.x, y: view.y - tools / 2 / scale, scale };
  }

  /** As near the middle as it can be with the screen full of movies. @param {Spot} movie @returns {View} */
  #viewOf(movie, scale = this.camera.viewport.width < 600 ? 104 : 124) {
    const view = { ...middleOf(movie), scale };
    if (!this.scene) return view;
    const { left, top, right, bottom } = this.scene.chart.inland;
    // A newcomer may lie on the shore.
    const land = boxAround([{ x: left, y: top }, { x: right - 1, y: bottom - 1 }, movie]);
    return this.camera.within(view, grown(land, SPARE_CELLS));
  }

  /** The selected movie, unless the camera has been moved off it. */
  #followed() {
    const movie = this.scene?.selected;
    if (!movie) return null;
    const { x, y, scale } = this.camera.destination;
    const view = this.#viewOf(movie, scale);
    return Math.hypot(view.x - x, view.y - y) * scale < 2 ? movie : null;
  }

  #moved() {
    this.renderer.request();
    clearTimeout(this.#noting);
    this.#noting = setTimeout(() => this.#noteView(), NOTING_MS);
  }

  #noteView() {
    if (!this.scene || this.#seeking) return;
    const view = this.camera.destination;
    this.address.view = JSON.stringify(view) === JSON.stringify(this.#impliedView()) ? null : view;
    const url = writeAddress(this.address);
    if (url !== location.pathname + location.search) history.replaceState(null, "", url);
  }

  /** @param {boolean} isSettled */
  #drawn(isSettled) {
    if (this.scene) showBearings(this.scene.chart, this.camera.viewport);
    if (this.camera.destination.scale >= PERSONAL_SCALE || this.scene?.hovered) this.layers.wantPersonal();
    const busy = String(!isSettled || this.layers.isLoading);
    if (find("#canvas").ariaBusy !== busy) find("#canvas").ariaBusy = busy;
  }

  /** @param {?("loading" | "failed")} status */
  #showStatus(status) {
    find("#map-status").hidden = !status;
    for (const name of ["loading", "failed"]) find(`#map-status .${name}`).hidden = name !== status;
    if (status) find("#canvas").ariaBusy = String(status === "loading");
  }
}
