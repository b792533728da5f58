// Draws the pieces in a layer above the squares, and animates their moves.

import { fill, h, sleep } from "/static/js/dom.js";
import { pieceArt } from "./art.js";

export class Pieces {
  element = h("div", { class: "ck-pieces" });
  /** Each piece's element, by its square in the view. @type {Map<string, HTMLElement>} */
  at = new Map();
  #places;

  /** @param {Record<string, number[]>} places */
  constructor(places) {
    this.#places = places;
  }

  /**
   * @param {Record<string, import("./art.js").Piece>} pieces
   * @param {string[]} path The squares that the selected piece has been led over.
   */
  show(pieces, path) {
    this.at.clear();
    for (const [square, piece] of Object.entries(pieces)) {
      const holder = h("div", null, pieceArt(piece));
      holder.style.translate = this.#offset(square === path[0] ? path[path.length - 1] : square);
      this.at.set(square, holder);
    }
    fill(this.element, [...this.at.values()]);
  }

  /**
   * Animate a move. Hops that the player has already led the piece over are skipped.
   * @param {GameEvent[]} events
   * @param {string[]} path
   * @param {number} stepMs
   * @param {AbortSignal} signal
   */
  async animate(events, path, stepMs, signal) {
    const mover = /** @type {HTMLElement} */ (this.at.get(String(events[0].from)));
    let hops = 0;
    mover.classList.add("lifted");
    for (const event of events) {
      if (signal.aborted) return;
      if (event.type === "hop" && path[++hops] !== String(event.to)) {
        const translate = [this.#offset(event.from), this.#offset(event.to)];
        mover.style.translate = translate[1];
        mover.animate({ translate }, { duration: stepMs, easing: "ease-in-out" });
        await sleep(stepMs, signal);
      } else if (event.type === "capture") {
        const taken = this.at.get(String(event.square))?.firstElementChild;
        taken?.animate({ opacity: 0, scale: 0.5 }, { duration: stepMs / 2, fill: "forwards" });
        await sleep(stepMs / 2, signal);
      } else if (event.type === "crown") {
        const king = pieceArt({ seat: event.seat, king: true });
        fill(mover, king);
        king.animate({ scale: [1, 1.25, 1] }, stepMs);
        await sleep(stepMs, signal);
      }
    }
  }

  /** @param {string} square */
  #offset(square) {
    return this.#places[square].map((place) => `${100 * place}%`).join(" ");
  }
}
