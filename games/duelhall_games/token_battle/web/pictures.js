// Composes the picture of a Token Battle card from its kind, ability and area, so that a card of
// any pool has one.

import { svg } from "/static/js/dom.js";
import { draw } from "/static/js/drawing.js";

/** In the notation of drawing.js. @type {Record<string, string>} */
const MOTIFS = {
  // The figure in the middle, by the token's kind.
  plain: `
    stone M-18,15 L-20,2 -12,-13 4,-17 17,-7 20,8 13,16Z
    shade.flat M4,-17 L17,-7 20,8 13,16 -2,15 8,2Z
    ink.line M-12,-13 L-7,-2 8,2 M-7,-2 L-11,6`,
  traitor: `
    white.both M0,-14 Q9,-14 17,-19 Q21,10 0,21
    purple M0,-14 Q9,-14 17,-19 Q21,10 0,21Z
    ink.flat.both M3,-2 L14,-8 Q12,2 3,-2Z M0,9 L10,5 Q7,15 0,15`,
  beacon: `
    gold.both M3,-10 L22,-19 22,-1Z
    white.both M0,-4 L6,-4 10,20 0,20
    red.both M0,4 L7.3,4 8.6,12 0,12 M0,-22 L8,-14 0,-14
    gold R-5,-14 5,-4`,
  burning: `
    wood.rod.both M-16,19 L16,12
    orange M1,-22 C3,-12 8,-11 9,-6 L12,-11 C20,3 14,15 0,15 C-15,15 -19,1 -10,-11 L-8,-5 C-7,-12 -1,-14 1,-22Z
    gold.flat M0,-6 C4,0 8,3 7,8 C5,16 -6,16 -7,8 C-7,2 -2,0 0,-6Z`,
  turret: `
    dark.both R8,-5 21,3
    steel.both M0,-19 L3,-19 3,-14 8,-14 8,-19 14,-19 14,-9 11,-7 13,19 0,19
    shade.flat M5,-7 L11,-7 13,19 6,19Z
    ink O0,0 4.5`,
  repeller: `
    red.both M0,20 Q18,20 18,2 L18,-4 7,-4 7,2 Q7,9 0,9
    steel.both R7,-11 18,-4
    gold.both M6,-14 L12.5,-22 19,-14Z`,
  shell: `
    bone.both M0,10 L10,10 9,19 0,19
    pink.both M0,-18 Q6,-20 8,-14 Q16,-16 16,-8 Q24,-5 19,3 L4,16 0,16
    ink.line.both M0,-12 L0,12 M8,-14 L2,12 M16,-8 L4,13`,

  // The figure of a plain token, by the card's ability.
  strike: `
    steel M20,-20 L18,-9 -3,10 -10,3 9,-18Z
    shade.flat M20,-20 L18,-9 -3,10 -6,6Z
    brown.rod M-8,8 L-17,17
    gold.rod M-14,-1 L1,14`,
  volley: `
    white.line M-16,-15 L-11,11 15,16
    sand.rod M-16,-15 C8,-20 20,-8 15,16
    white.rod M-12,12 L11,-11
    steel M20,-20 L16,-5 5,-16Z`,
  push: `
    skin.rod M-10,0 L-11,-14 M-3,-2 L-3,-19 M4,-2 L5,-18 M10,2 L12,-12 M-9,11 L-19,2
    skin M-12,-2 L12,-2 Q14,12 7,15 L-7,15 Q-13,11 -12,-2Z
    gold R-9,14 9,20`,
  vault: `
    green.both M6,16 Q12,-2 20,3 Q23,10 16,16 L22,19 6,19Z
    lime.both M0,-12 Q17,-12 15,-2 Q13,3 10,5 Q12,19 0,19
    white.both O8,-13 5.5
    ink.flat.both O8,-13 2.4
    ink.line M-9,-2 Q0,5 9,-2`,
  spawn: `
    lime M0,2 Q-1,-20 20,-19 Q21,1 0,2Z M0,6 Q-20,7 -20,-11 Q-1,-12 0,6Z
    ink.line M0,12 L0,2 11,-10 M0,6 L-11,-4
    wood M-15,20 Q0,2 15,20Z`,
  intrigue: `
    white.both M0,-13 Q13,-13 22,0 Q13,13 0,13
    teal O0,0 10
    ink.flat O0,0 5
    white.flat O-4,-4 2.4`,
  capture: `
    wood.rod M-18,19 L-3,4
    white O6,-6 14
    slate.line M-6,-12 L12,6 M0,-18 L18,0 M-6,0 L12,-18 M0,6 L18,-12
    gold.rod O6,-6 14`,
  drain: `
    gold.both M0,-17 L16,-17 Q16,3 3,6 L3,13 11,17 11,20 0,20
    red O0,-16 15 4
    shade.flat M9,-12 L15,-14 Q14,3 3,6 Q10,-2 9,-12Z`,
  purge: `
    wood.rod M17,-19 L1,0
    gold M-3,-4 L7,4 Q4,14 -3,21 Q-14,18 -21,7 Q-10,3 -3,-4Z
    ink.line M-4,5 L-14,13 M0,8 L-7,17
    red.rod M-3,-3 L6,4`,
  ignite: `
    wood.both M0,4 L5,4 2,22 0,22
    orange M2,-22 Q3,-14 10,-10 Q16,2 0,4 Q-15,2 -9,-13 L-6,-9 Q-5,-17 2,-22Z
    gold.flat M0,-10 Q10,2 0,3 Q-9,2 0,-10Z
    steel R-8,2 8,7`,
  rush: `
    white.both O6,-11 4.5 11
    pink.flat.both O6,-11 1.8 7
    white O0,8 14 12
    ink.flat.both O5.5,5 1.9
    pink.both M0,9 L3,9 0,13`,
  stall: `
    sand.both M2,8 L10,8 12,21 3,21Z
    sand.both M0,-9 L13,-11 9,10 0,10
    sand.both M12,-12 L19,-9 21,3 14,3Z M13,3 L22,3 21,12 14,12Z
    sand R-6,-21 6,-7
    ink.flat.both R1.5,-16 4.5,-13
    teal O0,0 3`,

  // What an ability does to a cell, drawn as for the cell to the north.
  "strike-mark": `red M0,-21 L5,-9 18,-14 12,-2 21,7 8,8 6,21 -2,11 -14,17 -11,4 -21,-4 -8,-7Z`,
  "volley-mark": `brown.flat.both M0,-21 L11,-5 3,-7 3,8 10,14 10,21 0,15`,
  "push-mark": `blue M-8,18 L-8,0 -18,0 0,-20 18,0 8,0 8,18Z`,
  "vault-mark": `teal M-18,-18 Q14,-22 12,2 L20,2 4,21 -11,2 -2,2 Q0,-12 -18,-18Z`,
  "spawn-mark": `green O0,0 15`,
  "intrigue-mark": `
    purple.both M0,-6 Q10,-14 21,-11 Q21,16 0,7
    white.flat.both O10,-1 5 3.5`,
  "capture-mark": `
    slate.rod M-9,0 L-9,-8 C-9,-23 9,-23 9,-8 L9,0
    gold R-15,-3 15,19
    ink O0,8 2.5`,
  "drain-mark": `red M0,-20 C7,-7 14,0 14,7 C14,24 -14,24 -14,7 C-14,0 -7,-7 0,-20Z`,
  "purge-mark": `sky.both M0,-21 Q4,-4 21,0 Q4,4 0,21`,
  "ignite-mark": `orange M2,-21 Q4,-10 9,-4 L13,-10 C22,8 14,20 0,20 C-16,20 -21,4 -11,-10 L-8,-3 Q-6,-14 2,-21Z`,
  "rush-mark": `ink.flat M-17,-15 L1,0 -17,15Z M1,-15 L19,0 1,15Z`,
};

/** The marks that point along the line from the token. */
const POINTING = ["volley", "push", "vault"];

/**
 * The background, by the card's ability or, without one, by its kind.
 * @type {Record<string, string>}
 */
const BACKGROUNDS = {
  strike: "#a83a3f",
  volley: "#3d4a2f",
  push: "#3a69b8",
  vault: "#1f7f80",
  spawn: "#44803a",
  intrigue: "#6d47a3",
  capture: "#565d73",
  drain: "#8c3870",
  purge: "#4e97bd",
  ignite: "#7d3f17",
  rush: "#9a7b12",
  stall: "#5f5587",
  plain: "#6f8a5a",
  traitor: "#6d47a3",
  beacon: "#35427f",
  burning: "#6b3340",
  turret: "#64809c",
  repeller: "#8fb3ad",
  shell: "#2b7f99",
};

const CELL = 16;
const STEP = 20.5;

/** Draw the figure that a token of this kind bears. @param {string} kind */
export const drawKind = (kind) => draw(kind, MOTIFS);

/**
 * Draw a card's figure among the cells that its ability reaches, 60 units square around 0,0.
 * @param {Guide["cards"][string]} card
 */
export function drawPicture({ kind, ability, area }) {
  const hasAbility = ability !== "none";
  const figure = kind === "plain" && hasAbility ? ability : kind;
  /** @type {number[][]} */
  const reached = `${ability}-mark` in MOTIFS ? area : [];
  const cells = reached.map(([east, north]) => {
    const [x, y] = [STEP * east, -STEP * north];
    const angle = POINTING.includes(ability) ? (Math.atan2(east, north) * 180) / Math.PI : 0;
    const box = { x: x - CELL / 2, y: y - CELL / 2, width: CELL, height: CELL, rx: 3 };
    return [
      svg("rect", { ...box, fill: "#fff4d6" }),
      draw(`${ability}-mark ${x},${y} *0.33 r${Math.round(angle)}`, MOTIFS),
    ];
  });
  const fill = BACKGROUNDS[hasAbility ? ability : kind];
  return [
    svg("rect", { x: -30, y: -30, width: 60, height: 60, rx: 5, fill }),
    svg("circle", { r: cells.length ? 13 : 26, fill: "#fff", opacity: 0.4 }),
    cells,
    draw(`${figure} *${cells.length ? 0.58 : 1.1}`, MOTIFS),
    // Such a card has no cell in which to show its ability.
    !cells.length && hasAbility && figure !== ability && draw(`${ability} 18,18 *0.5`, MOTIFS),
  ];
}
