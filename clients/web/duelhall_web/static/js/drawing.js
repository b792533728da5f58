// Turns a short notation into SVG, for the pictures on cards.
//
// A motif is a drawing about 40 units across, centred on 0,0. Each of its lines is one shape:
//
//     colour[.style][.both] path
//
// The colour is one of COLOURS, or `main` for the colour that the motif is placed with. A shape is
// filled and outlined, unless its style is `flat` (no outline), `line` (a thin stroke) or `rod` (a
// thick stroke with an outline). `both` adds its mirror image. The path is SVG's, with absolute
// points written `x,y`, and two more commands: `Ox,y r [ry]` for a circle or an ellipse, and
// `Rx,y x,y` for a rectangle by two corners.
//
// A picture lists motifs from back to front, as in `wall brick; axe 12,-4 *0.5 r30 flip`. After a
// motif's name may come its main colour, its place, its scale, its rotation, and `flip`.

import { svg } from "./dom.js";

/** @type {Record<string, string>} */
const COLOURS = {
  ink: "#2a2233",
  dark: "#4d4763",
  slate: "#838a9c",
  stone: "#c2bdb6",
  steel: "#dbe4ee",
  white: "#fffaf0",
  bone: "#efe0bb",
  sand: "#e2b877",
  skin: "#f7c7a0",
  wood: "#b07640",
  brown: "#7a4c2d",
  brick: "#d46f4a",
  red: "#e03c3c",
  orange: "#f68d2c",
  gold: "#ffd23f",
  lime: "#b7db5c",
  green: "#56b04b",
  teal: "#39c2b0",
  sky: "#a5e3fa",
  blue: "#4385ee",
  purple: "#ab70e3",
  pink: "#f79fba",
  shade: "#2a223338",
  shine: "#ffffff80",
};

const OUTLINE = 1.15;
const ROD = 2.6;

/** @param {string} path */
const mirrored = (path) => path.replace(/-?[\d.]+(?=,)/g, (x) => String(-x));

/** Replace the notation's circles and rectangles with SVG's commands. @param {string} path */
const expanded = (path) =>
  path
    .replace(/O(\S+),(\S+) ([\d.]+)(?: ([\d.]+))?/g, (_, x, y, rx, ry = rx) => {
      const half = (/** @type {number} */ across) => `a${rx} ${ry} 0 1 0 ${across} 0`;
      return `M${x - rx},${y}${half(2 * rx)}${half(-2 * rx)}Z`;
    })
    .replace(/R(\S+),(\S+) (\S+),(\S+)/g, "M$1,$2H$3V$4H$1Z");

/** @param {string} line @param {string} main @param {number} outline The outline's width. */
function drawShape(line, main, outline) {
  const [paint, ...points] = line.trim().split(" ");
  const [name, ...styles] = paint.split(".");
  const colour = COLOURS[name === "main" ? main : name];
  if (!colour) throw new Error(`no colour for the shape "${line.trim()}"`);
  const path = points.join(" ");
  const d = expanded(styles.includes("both") ? `${path} ${mirrored(path)}` : path);
  /** @type {(fill: string, stroke: string, width?: number) => SVGElement} */
  const shape = (fill, stroke, width) => svg("path", { d, fill, stroke, "stroke-width": width });
  if (styles.includes("flat")) return shape(colour, "none");
  if (styles.includes("line")) return shape("none", colour, outline);
  if (!styles.includes("rod")) return shape(colour, COLOURS.ink, outline);
  return [shape("none", COLOURS.ink, ROD + 2 * outline), shape("none", colour, ROD)];
}

/** @param {string} placement @param {Record<string, string>} motifs */
function drawMotif(placement, motifs) {
  const [name, ...words] = placement.trim().split(" ");
  const find = (/** @type {RegExp} */ pattern) =>
    words.map((word) => pattern.exec(word)?.[1]).find(Boolean);
  const [place, turn] = [find(/(.+,.+)/) ?? 0, find(/^r(-?\d+)/) ?? 0];
  const scale = Number(find(/^\*(.+)/) ?? 1);
  const across = words.includes("flip") ? -scale : scale;
  const main = words.find((word) => word in COLOURS) ?? "stone";
  // The outline thins less than the motif shrinks, so that small motifs keep their edges.
  const outline = OUTLINE / Math.sqrt(scale);
  const lines = motifs[name].trim().split("\n");
  return svg(
    "g",
    { transform: `translate(${place}) rotate(${turn}) scale(${across} ${scale})` },
    lines.map((line) => drawShape(line, main, outline)),
  );
}

/** @param {string} picture @param {Record<string, string>} motifs */
export const draw = (picture, motifs) =>
  svg(
    "g",
    { "stroke-linecap": "round", "stroke-linejoin": "round" },
    picture.split(";").map((placement) => drawMotif(placement, motifs)),
  );
