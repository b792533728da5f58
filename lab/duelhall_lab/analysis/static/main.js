// The analysis page. It holds no rule: states, estimates and files come from its server.

import { button, segments } from "/static/js/controls.js";
import { fill, h } from "/static/js/dom.js";
import * as plainBoard from "/static/js/match/plain-board.js";
import { Autoplay } from "./autoplay.js";
import { listFaults, newGame, save, setUp } from "./dialogs.js";
import { Estimates } from "./estimates.js";
import { pickFile } from "./files.js";
import { History } from "./history.js";
import { toolButton } from "./icons.js";
import { ask, welcome } from "./server.js";
import { Side } from "./side.js";
import { Stage } from "./stage.js";
import { Study } from "./study.js";

const { guide } = welcome;

/** @type {BoardModule} */
const drawing = guide.board ? await import(guide.board) : plainBoard;
const href = drawing.stylesheet;
if (href)
  await new Promise((done) =>
    document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done })),
  );

const study = new Study();
await study.choose(study.line, study.turn);
const stage = new Stage(study, drawing);
const sides = [0, 1].map((seat) => new Side(seat));
const estimates = new Estimates(study, stage, sides);
const autoplay = new Autoplay(study, stage, estimates);
const history = new History(study, stage, () => autoplay.switch(false));

function think() {
  estimates.refresh();
  autoplay.consider();
}

/** @param {Parameters<Stage["arrange"]>[0]} change */
function arrange(change) {
  stage.arrange(change);
  stage.show(false);
  history.show(true);
  showNumbering();
  think();
}

const numbering = h("div", { class: "numbering" });

function showNumbering() {
  const names = Object.keys(welcome.numberings);
  if (!stage.numbering || numbering.querySelector(":focus")) return;
  const choose = (/** @type {string} */ name) => arrange({ numbering: name });
  fill(
    numbering,
    segments(
      "Square numbers",
      names.map((name) => [name, name]),
      stage.numbering,
      choose,
    ),
  );
}

/** @param {{name: string}} file */
async function open(file) {
  const opened = await ask("read-game", { ...file, numbering: stage.numbering });
  await study.add(opened.games);
  if (opened.numbering !== stage.numbering) arrange({ numbering: opened.numbering });
  if (opened.faults.length) listFaults(opened.faults);
}

const panes = [history.element, ...sides.map((side) => side.element)];
/** @param {string} chosen */
const showPane = (chosen) => panes.forEach((pane, index) => (pane.hidden = index !== +chosen));
const tabs = segments(
  "Moves, or a side's parameters",
  ["Moves", ...guide.sides].map((name, index) => [String(index), name]),
  "0",
  showPane,
);

document.title = `${guide.title} analysis`;
fill(
  /** @type {HTMLElement} */ (document.querySelector(".masthead")),
  h(
    "span",
    { class: "brand" },
    h("img", { src: "/static/icon.svg", alt: "" }),
    h("h1", null, document.title),
  ),
  h(
    "div",
    { class: "tools" },
    button("New game", () => newGame(study)),
    button("Set up", () => setUp(study, stage.table, drawing)),
    button("Open", () => pickFile(open)),
    button("Save", () => save(study, stage.numbering)),
  ),
);
fill(
  /** @type {HTMLElement} */ (document.querySelector("main")),
  h(
    "div",
    { class: `match analysis ${guide.game}` },
    stage.element,
    h(
      "section",
      { class: "panel beside", "aria-label": "Analysis" },
      estimates.element,
      autoplay.element,
      h(
        "div",
        { class: "stepper" },
        history.steps,
        toolButton("turn", "Turn the board", () => arrange({ near: 1 - stage.near })),
        numbering,
      ),
      h("div", { class: "tabs" }, tabs),
      panes,
    ),
  ),
);

study.changes.listen((isStep) => {
  if (!isStep) autoplay.switch(false);
  stage.show(isStep);
  history.show();
  think();
});
for (const side of sides) side.changes.listen(think);
showPane("0");
arrange({});
