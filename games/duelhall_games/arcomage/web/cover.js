// What the lobby shows of the game, without the board.

import { h } from "/static/js/dom.js";
import { building } from "./building.js";

export const stylesheet = new URL("board.css", import.meta.url).pathname;
export const lessons = () => import("./lessons.js");

export const emblem = () =>
  h(
    "div",
    { class: "ar-scene ar-emblem" },
    h("div", { class: "ar-castle near" }, building("tower", 0.95), building("wall", 0.4)),
    h(
      "div",
      { class: "ar-castle far", "data-end": "right" },
      building("tower", 0.6),
      building("wall", 0.55),
    ),
  );
