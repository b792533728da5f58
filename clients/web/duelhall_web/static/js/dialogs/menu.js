// The menu dialog: links to the site's sections, the settings, and signing out.

import { button, checkbox, dialog, field, radioGroup } from "../controls.js";
import { fill, h } from "../dom.js";
import { isMember } from "../policy.js";
import { signOut } from "../session.js";
import { changeSettings, isSoundOn, setSound, settings } from "../settings.js";
import { socket } from "../socket.js";
import { withErrorToast } from "../toast.js";
import { accountButtons } from "./account.js";

/** @type {HTMLDialogElement | null} */
let menu = null;

const change = withErrorToast(changeSettings);

/** @param {string} label @param {"animation_ms" | "move_pause_ms"} name @param {number} max */
function slider(label, name, max) {
  const input = h("input", { type: "range", min: 0, max, step: 50, value: settings[name] });
  const valueLabel = h("b", { "aria-hidden": true });
  const drawValue = () => fill(valueLabel, +input.value ? `${+input.value / 1000} s` : "off");
  input.oninput = drawValue;
  input.onchange = () => change({ [name]: +input.value });
  return field([label, drawValue()], input);
}

/** @param {Child} links */
export function toggleMenu(links) {
  if (menu?.open) return menu.close();
  const themes = /** @type {[string, string][]} */ ([
    ["system", "System"],
    ["light", "Light"],
    ["dark", "Dark"],
  ]);
  menu = dialog(
    "Settings",
    h("nav", { class: "menu-links", "aria-label": "Go to" }, links),
    slider("Animation length", "animation_ms", 1000),
    slider("Pause between moves", "move_pause_ms", 2000),
    radioGroup("Theme", themes, settings.theme, (theme) =>
      change({ theme: /** @type {Settings["theme"]} */ (theme) }),
    ),
    checkbox("Play sounds", isSoundOn(), setSound),
    isMember() &&
      checkbox("Publish my bots' notes after each match", settings.publish_notes, (publish_notes) =>
        change({ publish_notes }),
      ),
    h(
      "div",
      { class: "row divided" },
      accountButtons(),
      !!socket.account && h("a", { class: "button", href: "/account" }, "Account"),
      isMember() && button("Sign out", signOut),
    ),
  );
}
