// Draws one Arcomage player's castle, resources and progress towards each victory.

import { fill, h, icon, srOnly } from "/static/js/dom.js";
import { addTooltip, titledTooltip } from "/static/js/tooltip.js";
import { fillTemplate, formatSigned } from "/static/js/format.js";
import { ICONS } from "./art.js";
import { building } from "./building.js";

export class PlayerPanel {
  /** @type {Record<string, {value: HTMLElement, change: HTMLElement}>} */
  #numbers = {};
  #goal = 1;
  #buildings;
  /** @type {Record<string, {name: string, text: string}>} */
  #victories;

  /** @param {Guide} guide @param {"near" | "far"} side */
  constructor(guide, side) {
    this.#victories = guide.victories;
    /** @param {string} stat @param {Child} [before] */
    const number = (stat, before) => {
      const { name, text } = guide.stats[stat];
      const { value, change } = (this.#numbers[stat] = {
        value: h("b"),
        change: h("span", { class: "ar-change" }),
      });
      const shown = h(
        "span",
        { class: `ar-number ${stat}-number`, "data-stat": stat },
        icon(ICONS[stat]),
        h("span", { class: "ar-label" }, name),
        before,
        value,
        change,
      );
      return addTooltip(shown, () => titledTooltip(name, text));
    };
    this.#buildings = {
      tower: building("tower", 0, number("tower")),
      wall: building("wall", 0, number("wall")),
    };
    this.castle = h(
      "div",
      { class: `ar-castle ${side}` },
      srOnly(side === "near" ? "Circles:" : "Squares:"),
      Object.values(this.#buildings),
    );
    const stocks = Object.entries(guide.generators).map(([generator, resource]) =>
      h(
        "div",
        { class: `ar-stock ${resource}` },
        number(resource),
        number(generator, h("span", { class: "ar-plus" }, "+")),
      ),
    );
    this.stocks = h("div", { class: `ar-stocks ${side}` }, stocks);
    this.progress = h("div", { class: `ar-progress ${side}` });
  }

  /** Put the player at one end of the board. @param {"left" | "right"} end */
  placeAt(end) {
    for (const part of [this.castle, this.stocks, this.progress]) part.dataset.end = end;
  }

  /** @param {Record<string, number>} player @param {any} info @param {number} seat */
  show(player, info, seat) {
    this.#goal = info.win_tower;
    for (const stat of Object.keys(this.#numbers)) this.set(stat, player[stat]);
    this.showChanges([]);
    fill(
      this.progress,
      Object.entries(this.#victories).map(([victory, { name: label, text: template }]) => {
        const text = fillTemplate(template, info);
        const value = info.progress[seat][victory];
        const bar = h(
          "div",
          {
            role: "progressbar",
            "aria-label": `${label}: ${text}`,
            "aria-valuenow": value,
            "--share": value / 100,
          },
          label,
          h("span", null, ` ${value}%`),
        );
        return addTooltip(bar, () => titledTooltip(`A way to win: ${label.toLowerCase()}`, text));
      }),
    );
  }

  /** @param {string} stat @param {number} value */
  set(stat, value) {
    fill(this.#numbers[stat].value, value);
    if (stat === "tower" || stat === "wall") {
      this.#buildings[stat].style.setProperty("--share", String(Math.min(1, value / this.#goal)));
    }
  }

  /**
   * Show beside each number how these events change it.
   * @param {GameEvent[]} events
   */
  showChanges(events) {
    for (const [stat, { change }] of Object.entries(this.#numbers)) {
      const sum = events.reduce(
        (total, event) => total + (event.stat === stat ? event.change : 0),
        0,
      );
      fill(change, sum !== 0 && formatSigned(sum)).classList.toggle("loss", sum < 0);
    }
  }
}
