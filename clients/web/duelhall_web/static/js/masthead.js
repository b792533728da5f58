import { iconButton } from "./controls.js";
import { toggleMenu } from "./dialogs/menu.js";
import { accountButtons } from "./dialogs/account.js";
import { fill, h } from "./dom.js";
import { isMember, readPolicy } from "./policy.js";
import { socket } from "./socket.js";

const SECTIONS = {
  "/": "Play",
  "/decks": "Decks",
  "/ladders": "Ladders",
  "/tournaments": "Tournaments",
  "/history": "History",
  "/bots": "Bots",
};

/** Whether the server is private and the reader no member, so that no section would open. */
let isShutOut = false;

function links() {
  const sections = { ...SECTIONS, ...(socket.account?.operator && { "/admin": "Admin" }) };
  return Object.entries(isShutOut ? {} : sections).map(([href, label]) => h("a", { href }, label));
}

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
  socket.status.listen(async (up) => {
    fill(offline, !up && "Reconnecting…");
    if (!up) return;
    fill(who, accountButtons());
    const policy = isMember() ? null : await readPolicy().catch(() => null);
    isShutOut = !!policy?.private && !isMember();
    if (sections.children.length !== links().length) fill(sections, links());
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "F10" || event.shiftKey) return;
    event.preventDefault();
    openMenu();
  });
}
