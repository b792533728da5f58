// What the lobby shows of the game, without the board.

export { emblem } from "./art.js";
export const stylesheet = new URL("board.css", import.meta.url).pathname;
