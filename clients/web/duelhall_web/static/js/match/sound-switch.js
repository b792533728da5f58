// The button that switches the sounds on and off.

import { button } from "../controls.js";
import { fill, icon } from "../dom.js";
import { isSoundOn, setSound, soundChanges } from "../settings.js";
import { MATCH_ICONS } from "./icons.js";
import { playSound } from "./sounds.js";

/** @param {AbortSignal} signal */
export function soundSwitch(signal) {
  const control = button(null, () => setSound(!isSoundOn()), {
    class: "button square sound-switch",
    role: "switch",
    "aria-label": "Sounds",
    title: "Sounds (M)",
  });
  function draw() {
    control.ariaChecked = String(isSoundOn());
    fill(control, icon(isSoundOn() ? MATCH_ICONS.sound : MATCH_ICONS.muted));
  }
  soundChanges.listen(() => (draw(), playSound("move")), signal);
  draw();
  return control;
}
