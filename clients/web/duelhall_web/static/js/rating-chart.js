// Draws ratings over recent matches as an SVG chart. Lines differ by dash as well as by colour.

import { h, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [520, 260, 58, 12, 14, 34];
const DASHES = ["", "9 4", "2 5", "12 4 2 4", "5 5"];

/** @param {{name: string, points: Point[]}[]} series At most five. A single one shows its deviation. */
export function ratingChart(series) {
  const isSingleSeries = series.length === 1;
  const values = series.flatMap(({ points }) =>
    points.flatMap(({ rating, deviation }) =>
      isSingleSeries ? [rating - deviation, rating + deviation] : [rating],
    ),
  );
  const step =
    [50, 100, 200, 500].find((size) => Math.max(...values) - Math.min(...values) < 5 * size) ??
    1000;
  const low = Math.floor(Math.min(...values) / step) * step;
  const high = Math.floor(Math.max(...values) / step + 1) * step;
  const span = Math.max(1, ...series.map(({ points }) => points.length - 1));
  const x = (/** @type {number} */ matchesAgo) =>
    WIDTH - RIGHT - (matchesAgo / span) * (WIDTH - LEFT - RIGHT);
  const y = (/** @type {number} */ rating) =>
    TOP + ((high - rating) / (high - low)) * (HEIGHT - TOP - BOTTOM);
  /** @type {(points: Point[], deviations: number) => number[][]} */
  const coordinates = (points, deviations) =>
    points.map((point, index) => [
      x(points.length - 1 - index),
      y(point.rating + deviations * point.deviation),
    ]);

  const levels = Array.from({ length: (high - low) / step + 1 }, (_, index) => low + index * step);
  const grid = levels.map((level) => [
    svg("line", { class: "grid", x1: LEFT, x2: WIDTH - RIGHT, y1: y(level), y2: y(level) }),
    svg("text", { x: LEFT - 6, y: y(level) + 4, "text-anchor": "end" }, level),
  ]);
  const style = (/** @type {number} */ index) => ({
    class: `series s${index}`,
    "stroke-dasharray": DASHES[index] || null,
  });
  const lines = series.map(({ points }, index) => {
    const line = coordinates(points, 0);
    return svg(
      "g",
      style(index),
      isSingleSeries &&
        svg("polygon", {
          points: [...coordinates(points, 1), ...coordinates(points, -1).reverse()].join(" "),
        }),
      svg("polyline", { points: line.join(" ") }),
      svg("circle", { cx: x(0), cy: line[line.length - 1][1], r: 4 }),
    );
  });
  const summary = series
    .map(
      ({ name, points }) =>
        `${name} from ${Math.round(points[0].rating)} to ${Math.round(points[points.length - 1].rating)}`,
    )
    .join("; ");
  const legend = series.map(({ name }, index) =>
    h(
      "span",
      null,
      svg(
        "svg",
        { viewBox: "0 0 30 8", "aria-hidden": true },
        svg("g", style(index), svg("polyline", { points: "0,4 30,4" })),
      ),
      name,
    ),
  );
  return h(
    "figure",
    { class: "chart" },
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `Ratings: ${summary}` },
      grid,
      svg("text", { x: LEFT, y: HEIGHT - 6 }, span > 1 && `${span} matches ago`),
      svg("text", { x: WIDTH - RIGHT, y: HEIGHT - 6, "text-anchor": "end" }, "latest"),
      lines,
    ),
    h("figcaption", null, isSingleSeries ? "The band is one deviation either way." : legend),
  );
}
