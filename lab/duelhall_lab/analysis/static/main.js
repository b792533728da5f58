// The analysis page. It holds no rules: states, estimates and files come from its server.

import { button, radioGroup } from "/static/js/controls.js";
import { fill, h, loadStylesheet } from "/static/js/dom.js";
import * as plainBoard from "/static/js/match/plain-board.js";
import { Autoplay } from "./autoplay.js";
import { showSkippedGames, newGame, saveGame, setUpPosition } from "./dialogs.js";
import { Estimates } from "./estimates.js";
import { pickFile } from "./files.js";
import { History } from "./history.js";
import { toolButton } from "./icons.js";
import { callApi, config } from "./api.js";
import { SettingsPanel } from "./settings-panel.js";
import { BoardView } from "./board-view.js";
import { AnalysisSession } from "./session.js";

const { guide } = config;

/** @type {BoardModule} */
const boardModule = guide.board ? await import(guide.board) : plainBoard;
if (boardModule.stylesheet) await loadStylesheet(boardModule.stylesheet);

const session = new AnalysisSession();
await session.choose(session.line, session.turn);
const boardView = new BoardView(session, boardModule);
const panels = [0, 1].map((seat) => new SettingsPanel(seat));
const estimates = new Estimates(session, boardView, panels);
const autoplay = new Autoplay(session, boardView, estimates);
const history = new History(session, boardView, () => autoplay.setEnabled(false));

function restartSearch() {
  estimates.refresh();
  autoplay.schedule();
}

/** @param {Parameters<BoardView["setLayout"]>[0]} change */
function changeLayout(change) {
  boardView.setLayout(change);
  boardView.show(false);
  history.show(true);
  showNumbering();
  restartSearch();
}

const numbering = h("div", { class: "numbering" });

function showNumbering() {
  const names = Object.keys(config.numberings);
  if (!boardView.numbering || numbering.querySelector(":focus")) return;
  const choose = (/** @type {string} */ name) => changeLayout({ numbering: name });
  fill(
    numbering,
    radioGroup(
      "Square numbers",
      names.map((name) => [name, name]),
      boardView.numbering,
      choose,
    ),
  );
}

/** @param {{name: string}} file */
async function openFile(file) {
  const opened = await callApi("read-game", { ...file, numbering: boardView.numbering });
  await session.add(opened.games);
  if (opened.numbering !== boardView.numbering) changeLayout({ numbering: opened.numbering });
  if (opened.faults.length) showSkippedGames(opened.faults);
}

const panes = [history.element, ...panels.map((panel) => panel.element)];
/** @param {string} chosen */
const showPane = (chosen) => panes.forEach((pane, index) => (pane.hidden = index !== +chosen));
const tabs = radioGroup(
  "Moves, or a side's parameters",
  ["Moves", ...guide.sides].map((name, index) => [String(index), name]),
  "0",
  showPane,
);

document.title = `${guide.title} analysis`;
fill(
  /** @type {HTMLElement} */ (document.querySelector("header")),
  h(
    "span",
    { class: "brand" },
    h("img", { src: "/static/icon.svg", alt: "" }),
    h("h1", null, document.title),
  ),
  h(
    "div",
    { class: "tools" },
    button("New game", () => newGame(session)),
    button("Set up", () => setUpPosition(session, boardView.table, boardModule)),
    button("Open", () => pickFile(openFile)),
    button("Save", () => saveGame(session, boardView.numbering)),
  ),
);
fill(
  /** @type {HTMLElement} */ (document.querySelector("main")),
  h(
    "div",
    { class: `match analysis ${guide.game}` },
    boardView.element,
    h(
      "section",
      { class: "panel side-panel", "aria-label": "Analysis" },
      estimates.element,
      autoplay.element,
      h(
        "div",
        { class: "stepper" },
        history.steps,
        toolButton("turn", "Turn the board", () => changeLayout({ near: 1 - boardView.near })),
        numbering,
      ),
      h("div", { class: "tabs" }, tabs),
      panes,
    ),
  ),
);

session.changes.listen((isStep) => {
  if (!isStep) autoplay.setEnabled(false);
  boardView.show(isStep);
  history.show();
  restartSearch();
});
for (const panel of panels) panel.changes.listen(restartSearch);
showPane("0");
changeLayout({});
