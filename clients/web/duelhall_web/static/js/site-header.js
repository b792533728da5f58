// The header of every page: links to the sections, the connection's status and the account.

import { iconButton } from "./controls.js";
import { toggleMenu } from "./dialogs/menu.js";
import { accountButtons } from "./dialogs/account.js";
import { fill, h } from "./dom.js";
import { isMember, fetchPolicy } from "./policy.js";
import { socket } from "./socket.js";

const SECTIONS = {
  "/": "Play",
  "/decks": "Decks",
  "/ladders": "Ladders",
  "/tournaments": "Tournaments",
  "/history": "History",
  "/bots": "Bots",
};

/** True when the server is private and the user is not a member. */
let areSectionsHidden = false;

function links() {
  const sections = { ...SECTIONS, ...(socket.account?.operator && { "/admin": "Admin" }) };
  return Object.entries(areSectionsHidden ? {} : sections).map(([href, label]) =>
    h("a", { href }, label),
  );
}

export function drawSiteHeader() {
  const accountArea = h("div", { class: "account-area row" });
  const offline = h("span", { class: "offline", role: "status" });
  const sections = h("nav", { "aria-label": "Sections" }, links());
  const openMenu = () => toggleMenu(links());
  fill(
    /** @type {HTMLElement} */ (document.querySelector(".site-header")),
    h(
      "a",
      { class: "brand", href: "/" },
      h("img", { src: "/static/icon.svg", alt: "" }),
      "Duelhall",
    ),
    sections,
    offline,
    accountArea,
    iconButton("menu", "Menu and settings (F10)", openMenu),
  );
  socket.status.listen(async (up) => {
    fill(offline, !up && "Reconnecting…");
    if (!up) return;
    fill(accountArea, accountButtons());
    const policy = isMember() ? null : await fetchPolicy().catch(() => null);
    areSectionsHidden = !!policy?.private && !isMember();
    if (sections.children.length !== links().length) fill(sections, links());
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "F10" || event.shiftKey) return;
    event.preventDefault();
    openMenu();
  });
}
