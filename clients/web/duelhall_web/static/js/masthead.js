import { iconButton } from "./controls.js";
import { toggleMenu } from "./dialogs/menu.js";
import { accountButtons } from "./dialogs/account.js";
import { fill, h } from "./dom.js";
import { socket } from "./socket.js";

const SECTIONS = {
  "/": "Play",
  "/decks": "Decks",
  "/ladders": "Ladders",
  "/tournaments": "Tournaments",
  "/history": "History",
  "/bots": "Bots",
};

const links = () =>
  Object.entries({ ...SECTIONS, ...(socket.account?.operator && { "/admin": "Admin" }) }).map(
    ([href, label]) => h("a", { href }, label),
  );

export function drawMasthead() {
  const who = h("div", { class: "who row" });
  const offline = h("span", { class: "offline", role: "status" });
  const sections = h("nav", { "aria-label": "Sections" }, links());
  const openMenu = () => toggleMenu(links());
  fill(
    /** @type {HTMLElement} */ (document.querySelector(".masthead")),
    h(
      "a",
      { class: "brand", href: "/" },
      h("img", { src: "/static/icon.svg", alt: "" }),
      "Duelhall",
    ),
    sections,
    offline,
    who,
    iconButton("menu", "Menu and settings (F10)", openMenu),
  );
  socket.status.listen((up) => {
    fill(offline, !up && "Reconnecting…");
    if (!up) return;
    fill(who, accountButtons());
    if (sections.children.length !== links().length) fill(sections, links());
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "F10" || event.shiftKey) return;
    event.preventDefault();
    openMenu();
  });
}
