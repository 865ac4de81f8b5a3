/** @import {Box, Point, Screen, View, Viewport} from "./viewport.js" */
import { CARD_SCALE, GREATEST_SCALE, clamp, fitting, zoomAt } from "./viewport.js";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const ZOOM_MS = 200;
const GLIDE_MS = 700;

const easeOut = (/** @type {number} */ share) => 1 - (1 - share) ** 3;
const easeInOut = (/** @type {number} */ share) => share * share * (3 - 2 * share);

/** Holds the view, keeps it on the map, and moves it smoothly. */
export class Camera {
  /** @type {View} */
  #view = { x: 0, y: 0, scale: 1 };
  /** @type {Screen} */
  #screen = { width: 1, height: 1, covered: 0 };
  /** @type {Box} */
  #bounds = { left: 0, top: 0, right: 1, bottom: 1 };
  /** @type {?{start: number, duration: number, viewAt: (share: number) => View}} */
  #journey = null;
  #onMove;

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.#onMove = onMove;
  }

  /** @returns {Viewport} */
  get viewport() {
    return { ...this.#view, ...this.#screen };
  }

  /** Where the view comes to rest. */
  get destination() {
    return this.#journey ? this.#limited(this.#journey.viewAt(1)) : this.#view;
  }

  get whole() {
    const view = fitting(this.#screen, this.#bounds);
    return { ...view, scale: Math.min(view.scale, GREATEST_SCALE / 2) };
  }

  /** @param {Screen} screen */
  resize(screen) {
    this.#screen = screen;
    this.#onMove();
  }

  /** @param {Box} bounds */
  confine(bounds) {
    this.#bounds = bounds;
  }

  /** The nearest view that shows nothing outside a box, if it is a close-up. @param {View} view @param {Box} box @returns {View} */
  within(view, { left, top, right, bottom }) {
    const { x, y, scale } = this.#limited(view);
    if (scale < CARD_SCALE) return { x, y, scale };
    const { width, height, covered } = this.#screen;
    const across = Math.min(width / scale, right - left) / 2;
    const down = Math.min((height - covered) / scale, bottom - top) / 2;
    return { x: clamp(x, left + across, right - across), y: clamp(y, top + down, bottom - down), scale };
  }

  /** @param {View} view */
  jumpTo(view) {
    this.#journey = null;
    this.#view = this.#limited(view);
    this.#onMove();
  }

  /** A long flight rises on the way, so that one sees where it goes. @param {View} view */
  flyTo(view) {
    const [from, to] = [this.#view, this.#limited(view)];
    const distance = Math.hypot(to.x - from.x, to.y - from.y);
    const zooming = Math.log(to.scale / from.scale);
    const screens = (distance * Math.min(from.scale, to.scale)) / Math.max(this.#screen.width, this.#screen.height);
    const rise = Math.log(Math.max(1, screens * 1.3));
    const duration = clamp(320 + 260 * Math.min(screens, 1) + 200 * Math.abs(zooming) + 330 * rise, 0, 1500);
    this.#travel(duration, (share) => {
      const eased = rise || zooming ? easeInOut(share) : easeOut(share);
      // Ground is covered while far out, where it is cheap, so that the speed on screen is even.
      const covered = Math.abs(zooming) < 0.01 ? eased : Math.expm1(-zooming * eased) / Math.expm1(-zooming);
      const along = rise ? easeInOut(covered) : covered;
      const scale = from.scale * Math.exp(zooming * eased - rise * Math.sin(Math.PI * eased));
      return share < 1 ? { x: from.x + (to.x - from.x) * along, y: from.y + (to.y - from.y) * along, scale } : to;
    });
  }

  /** @param {number} factor @param {Point} [pixel] What stays put: by default the middle. */
  zoomBy(factor, pixel) {
    const from = this.viewport;
    const fixed = pixel ?? { x: from.width / 2, y: (from.height - from.covered) / 2 };
    const scale = this.#limitedScale(this.destination.scale * factor);
    this.#travel(ZOOM_MS, (share) => zoomAt(from, fixed, from.scale * (scale / from.scale) ** easeOut(share)));
  }

  /** Follows fingers: what lay under `from` now lies under `to`. @param {Point} from @param {Point} to */
  drag(from, to, factor = 1) {
    const { x, y, scale } = zoomAt(this.viewport, from, this.#limitedScale(this.#view.scale * factor));
    this.jumpTo({ x: x - (to.x - from.x) / scale, y: y - (to.y - from.y) / scale, scale });
  }

  /** Coasts to a stop after a flick. @param {Point} velocity In pixels a millisecond. */
  glide(velocity) {
    if (reducedMotion.matches) return;
    const { x, y, scale } = this.#view;
    this.#travel(GLIDE_MS, (share) => {
      const time = (easeOut(share) * GLIDE_MS) / 3 / scale;
      return { x: x - velocity.x * time, y: y - velocity.y * time, scale };
    });
  }

  /** Call it once a frame. @param {number} now */
  advance(now) {
    if (!this.#journey) return;
    const share = clamp((now - this.#journey.start) / this.#journey.duration, 0, 1);
    this.#view = this.#limited(this.#journey.viewAt(share));
    if (share === 1) this.#journey = null;
    this.#onMove();
  }

  /** @param {number} duration @param {(share: number) => View} viewAt */
  #travel(duration, viewAt) {
    if (reducedMotion.matches) return this.jumpTo(viewAt(1));
    // Counted from the last frame, or a stream of wheel events would restart it before it moved.
    this.#journey = { start: performance.now() - 16, duration, viewAt };
    this.#onMove();
  }

  /** @param {View} view @returns {View} */
  #limited({ x, y, scale }) {
    const { left, top, right, bottom } = this.#bounds;
    return { x: clamp(x, left, right), y: clamp(y, top, bottom), scale: this.#limitedScale(scale) };
  }

  /** @param {number} scale */
  #limitedScale(scale) {
    return clamp(scale, this.whole.scale * 0.8, GREATEST_SCALE);
  }
}
