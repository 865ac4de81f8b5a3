/** Signs at the edge of the screen that point to the selected movie, its relatives and pins out of sight. */
/** @import {Spot} from "./movies.js" */
/** @import {Pass} from "./renderer.js" */
/** @import {Box, Viewport} from "./viewport.js" */
import { fontOf } from "./text.js";
import { CARD_SCALE, clamp, contains, grown, middleOf, overlap, shifted, toMap, toScreen } from "./viewport.js";

const HEIGHT = 20;
const INSET = 8;
const MOST_SIGNS = 6;
const SHIFTS = [0, 1, -1, 2, -2, 3, -3];

/** @param {Pass} pass @param {Box[]} obstacles Where the controls float. */
export function drawSignposts(pass, obstacles) {
  const { context, scene: { selected, kin, pins, palette }, viewport } = pass;
  const screen = { left: 0, top: 0, right: viewport.width, bottom: viewport.height - viewport.covered };
  const isFar = (/** @type {Spot} */ movie) => !contains(grown(screen, viewport.scale * 0.4), pass.pixelOf(middleOf(movie)));
  // Once one has left a movie behind, its relatives no longer matter.
  const far = [...(selected && isFar(selected) ? [selected] : kin), ...pins].filter(isFar);
  const isCramped = viewport.width < 500 && viewport.scale >= CARD_SCALE;
  const font = fontOf("600", 11.5, palette.sans);
  const taken = [...obstacles];
  font.use(context);
  for (const movie of far.slice(0, MOST_SIGNS)) {
    // Among cards on a phone, a title would hide a whole neighbour.
    const { lines: [text = ""], width } = font.wrap(isCramped ? "" : movie.title, 150, 1);
    const target = pass.pixelOf(middleOf(movie));
    const bearing = Math.atan2(target.y - screen.bottom / 2, target.x - screen.right / 2);
    const box = spots(viewport, grown(screen, -INSET), bearing, text ? width + 36 : 28).find((spot) => !taken.some((other) => overlap(grown(other, 3), spot)));
    if (!box) continue;
    taken.push(box);
    drawSign(pass, box, text, bearing, !pins.includes(movie));
    pass.targets.push({ box: grown(box, 3), movie });
  }
}

/** Where the bearing leaves the screen, and then further along that edge. @param {Viewport} viewport @param {Box} screen @param {number} bearing @param {number} width */
function spots(viewport, screen, bearing, width) {
  const isAmongCards = viewport.scale >= CARD_SCALE;
  const [across, down] = [(screen.right - screen.left) / 2, (screen.bottom - screen.top) / 2];
  const [toSide, toEnd] = [Math.abs(across / Math.cos(bearing)), Math.abs(down / Math.sin(bearing))];
  const reach = Math.min(toSide, toEnd);
  return SHIFTS.map((shift) => {
    const x = screen.left + across + reach * Math.cos(bearing) + (toSide < toEnd ? 0 : shift * width * 0.6);
    const y = screen.top + down + reach * Math.sin(bearing) + (toSide < toEnd ? shift * (isAmongCards ? viewport.scale : HEIGHT + 4) : 0);
    const middle = isAmongCards ? nearestGap(viewport, screen, y) : y;
    const corner = { x: clamp(x - width / 2, screen.left, screen.right - width), y: clamp(middle - HEIGHT / 2, screen.top, screen.bottom - HEIGHT) };
    return shifted({ left: 0, top: 0, right: width, bottom: HEIGHT }, { x: Math.round(corner.x), y: Math.round(corner.y) });
  });
}

/** The nearest line between two rows of cards on which a sign fits the screen. @param {Viewport} viewport @param {Box} screen @param {number} y */
function nearestGap(viewport, screen, y) {
  const rowAt = (/** @type {number} */ pixels) => toMap(viewport, { x: 0, y: pixels }).y;
  const row = clamp(Math.round(rowAt(y)), Math.ceil(rowAt(screen.top + HEIGHT / 2)), Math.floor(rowAt(screen.bottom - HEIGHT / 2)));
  return toScreen(viewport, { x: 0, y: row }).y;
}

/** @param {Pass} pass @param {Box} box @param {string} text @param {number} bearing @param {boolean} isKin */
function drawSign({ context, scene: { palette } }, { left, top, right }, text, bearing, isKin) {
  const [ground, ink] = isKin ? [palette.accent, palette.onAccent] : [palette.pin, palette.onPin];
  const middle = top + HEIGHT / 2;
  const pointsLeft = Math.cos(bearing) < 0;
  context.save();
  Object.assign(context, { fillStyle: ground, strokeStyle: palette.surface, lineWidth: 3, textAlign: "left", textBaseline: "middle" });
  context.beginPath();
  context.roundRect(left, top, right - left, HEIGHT, HEIGHT);
  context.stroke();
  context.fill();
  Object.assign(context, { fillStyle: ink, strokeStyle: ink, lineWidth: 1.7, lineCap: "round" });
  context.fillText(text, left + (pointsLeft ? 25 : 11), middle + 0.5);
  context.translate(pointsLeft ? left + 14 : right - 14, middle);
  context.rotate(bearing);
  context.stroke(ARROW);
  context.restore();
}

const ARROW = new Path2D("M-5 0H5M1-4 5 0 1 4");
