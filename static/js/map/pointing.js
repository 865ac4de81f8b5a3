/** What hovering and tapping on the canvas do. */
/** @import {MapPage} from "./page.js" */
/** @import {Point} from "./viewport.js" */
import { followGestures } from "./gestures.js";
import { hidePreview, showPreview } from "./preview.js";
import { cellUnder, fitting, toMap } from "./viewport.js";

const DWELL_MS = 160;
/** Below this scale a cell is too small to aim at. */
const AIMING_SCALE = 14;

/** @param {HTMLCanvasElement} canvas @param {MapPage} page */
export function followPointer(canvas, page) {
  const { camera, renderer } = page;
  let turn = 0;

  /** @param {Point} pixel */
  function aim(pixel) {
    const target = renderer.targetAt(pixel);
    return { target, cell: target?.movie ?? cellUnder(toMap(camera.viewport, pixel)) };
  }

  /** @param {?Point} pixel */
  async function hover(pixel) {
    const [scene, own] = [page.scene, ++turn];
    if (!scene) return;
    const { target, cell } = pixel ? aim(pixel) : {};
    const isMovie = cell && (target ? target.movie : camera.viewport.scale >= AIMING_SCALE && scene.holdsMovie(cell));
    canvas.classList.toggle("pointing", Boolean(target || isMovie));
    const hovered = isMovie ? scene.movieAt(cell) ?? null : null;
    if (hovered !== scene.hovered) {
      hidePreview();
      page.change({ hovered });
      await new Promise((resume) => setTimeout(resume, DWELL_MS));
    }
    if (!pixel || !isMovie || own !== turn) return;
    const movie = await scene.findMovie(cell);
    if (!movie || own !== turn) return;
    page.change({ hovered: movie });
    showPreview(scene, movie, pixel, camera.viewport);
  }

  /** @param {Point} pixel */
  async function tap(pixel) {
    const { scene } = page;
    if (!scene) return;
    hover(null);
    const { address } = page;
    const { target, cell } = aim(pixel);
    const area = scene.chart.levels.flatMap(({ areas }) => areas).find(({ region }) => scene.chart.regions[region] === target?.region);
    if (area) {
      const view = fitting(camera.viewport, area.box);
      return camera.flyTo({ ...view, scale: Math.max(view.scale, camera.viewport.scale * 1.5) });
    }
    const movie = target?.movie ?? (await scene.findMovie(cell));
    if (!movie || page.scene !== scene || page.address !== address) return;
    // Among pins one is comparing places, so the view stays as wide as it is.
    const staysOut = camera.destination.scale >= AIMING_SCALE || scene.pins.length > 0;
    page.select(movie.id, movie, { closeUp: !staysOut });
  }

  /** If the first tap set off for a movie, the second goes closer to that. @param {Point} pixel */
  function doubleTap(pixel) {
    const [goal, now] = [camera.destination, camera.viewport];
    const scale = Math.max(goal.scale, now.scale * 2);
    if (goal.x === now.x && goal.y === now.y) camera.zoomBy(2, pixel);
    else camera.flyTo(page.followingAt(scale) ?? { ...goal, scale });
  }

  followGestures(canvas, camera, { tap, doubleTap, hover });
}
