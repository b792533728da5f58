// Composes the picture of each Arcomage card.

import { svg } from "/static/js/dom.js";
import { draw } from "/static/js/drawing.js";
import { CREATURES } from "./creatures.js";
import { THINGS } from "./things.js";

const MOTIFS = { ...THINGS, ...CREATURES };

/** @type {Record<string, string>} */
const SKIES = {
  day: "#b4def5",
  noon: "#f8e2a9",
  dawn: "#f8cdd6",
  dusk: "#f2a978",
  mist: "#d6d0f3",
  glade: "#c8e6ae",
  storm: "#8f9bb3",
  cave: "#6b5750",
  ember: "#86323a",
  deep: "#23687a",
  spell: "#5b4194",
  night: "#343f7d",
};

/** The default pool's pictures, by card: a sky, and then motifs. @type {Record<string, string>} */
const PICTURES = {
  "brick-shortage":
    "storm: ground sand; brick brick -8,10 *1.5; crack -8,10 *0.4; arrow red 19,-5 *0.75 r180",
  "lucky-cache": "cave: chest; star gold -26,9 *0.3; star white 26,4 *0.25",
  "friendly-terrain": "day: sun 18,-11 *0.5; hill lime 22,10; hill green -10,6; tree -10,-7 *0.55",
  miners: "noon: pick r40; pick r-40",
  "mother-lode": "cave: cart gold *1.1; star white 22,-14 *0.3",
  "dwarven-miners": "cave: pick 19,0 r22; dwarf orange -7,0",
  "work-overtime": "night: crescent 24,6 *0.55; hourglass; hammer -22,9 *0.55 r-20",
  "copping-the-tech": "mist: gear slate -15,0 *0.8; gear white 17,0 *0.8; arrow gold 1,0 *0.45 r90",
  "basic-wall": "day: ground lime; brick brick -10,12; brick brick 10,12; brick brick 0,2",
  "sturdy-wall": "glade: ground green; blocks stone *1.1 0,-1",
  innovations: "deep: gear slate 17,7 *0.65; lamp -4,0; star white -24,8 *0.28",
  foundations:
    "noon: shovel 10,-4 *0.85 r15; ground brown; brick stone -21,14; brick stone -1,14; brick stone 19,14; brick stone -21,4",
  tremors: "dusk: ripples ink; wall stone *0.8 r-12; crack *0.55 0,3 r-12",
  "secret-room": "cave: blocks slate *1.7 0,-5; door 0,3; star white 5,2 *0.25",
  earthquake:
    "ember: ground sand 0,-18; hill sand 0,18 *3; chasm 0,10 *1.1; tower -20,-7 *0.6 r-22; tower 20,-7 *0.6 r22",
  "big-wall": "day: ground lime; wall brick *1.2 0,-2",
  collapse:
    "storm: shaft r12 *0.9; rock -17,12 *0.5; rock slate 13,13 *0.55; rock 0,-1 *0.35; rock slate -20,-13 *0.25",
  "new-equipment":
    "glade: shovel -20,0 *0.9; hammer *0.9; pick 21,2 *0.75; star white 12,-17 *0.22",
  "strip-mine": "dusk: mountain sand *1.15; shaft 0,11 *0.55; ground brown 0,5",
  "reinforced-wall": "noon: ground sand; wall slate *1.15 0,-2; shield steel 0,5 *0.62",
  portcullis: "dusk: gate stone *1.05 0,2",
  "crystal-rocks": "mist: cluster teal 2,-5 *0.8; rock -11,13 *0.7; rock slate 13,14 *0.6",
  "harmonic-ore": "glade: rock slate -8,6 *0.85; star gold -10,4 *0.3; note gold 19,-7 *0.6",
  "mondo-wall": "dawn: wall sand 0,-9 *0.8; wall sand -16,10 *0.8; wall sand 16,10 *0.8",
  "focused-designs": "noon: plan; lens 14,5 *0.7",
  "great-wall":
    "dusk: mountain slate 0,-2; wall -20,13 *0.6; wall 20,13 *0.6; wall -44,13 *0.6; wall 44,13 *0.6; keep 0,6 *0.8; keep -34,8 *0.7; keep 34,8 *0.7",
  "rock-launcher": "day: ground lime; catapult -6,0; rock 21,-12 *0.42",
  "dragons-heart":
    "noon: wing brick -21,-3 *0.7; wing brick 21,-3 *0.7 flip; heart red 0,1 *1.05; flame 0,1 *0.35",
  "forced-labor": "dusk: ground sand; chain 0,2",
  "rock-garden":
    "glade: ground green; rock -16,10 *0.55; flower pink 3,0 *0.85; rock slate 14,15 *0.35; flower white 24,6 *0.55",
  "flood-water": "storm: tower 0,-3 *0.85 r14; waves 0,5",
  barracks: "glade: ground lime; tent blue -22,7 *0.6; tent blue 22,7 *0.6; tent red 0,1",
  battlements: "storm: bow -2,-10 *0.55 r-60; flag red 13,-6 *0.7; wall -20,14; wall 20,14",
  shift:
    "mist: wall brick -19,9 *0.6; wall slate 19,9 *0.6; arrow gold 8,-11 *0.5 r90; arrow gold -8,-11 *0.5 r-90",

  quartz: "deep: crystal white r18; star white 17,-10 *0.28",
  "smoky-quartz": "noon: cloud stone -15,-8 *0.7; crystal brown r-14; cloud slate 14,13 *0.65",
  amethyst: "mist: cluster purple *1.05",
  "spell-weavers":
    "spell: wizard blue -19,3 *0.85; wizard teal 19,3 *0.85 flip; star gold 0,-8 *0.5",
  prism: "night: prism -4,0",
  lodestone: "noon: magnet r90 -11,0 *0.95; rock dark 21,0 *0.5",
  "solar-flare": "ember: sun *1.02; flame 26,-7 *0.4 r65; flame -26,8 *0.4 r-115",
  "crystal-matrix":
    "night: lattice white; shard teal -20,0 *0.5; shard teal 20,0 *0.5; hexagon sky 0,-14 *0.36; hexagon sky 0,14 *0.36",
  "gemstone-flaw": "storm: hexagon lime *1.15; crack *0.92",
  ruby: "dawn: hexagon red *1.1; star white 15,-13 *0.3",
  "gem-spear": "deep: spear pink *1.25 r62; shard pink 17,-9 *0.75 r62",
  "power-burn": "spell: flame 0,-3 *0.95; book 0,13 *0.8",
  "harmonic-vibe": "deep: ripples white; note pink *0.8",
  parity: "spell: scales; star sky -18,1 *0.25; star sky 18,1 *0.25",
  emerald: "glade: stepcut green *1.05; star white 14,-14 *0.3",
  "pearl-of-wisdom": "deep: oyster",
  shatterer:
    "storm: burst sky -7,9 *0.8; shard white -27,10 *0.42 r-70; shard white 16,15 *0.38 r70; hammer 5,-7 *1.05 r-105",
  crumblestone:
    "dawn: rock sand -4,-5 *0.85; crack -4,-5 *0.6; rock sand 14,14 *0.26; rock sand -3,17 *0.2; rock sand 24,17 *0.16; rock sand -16,16 *0.15",
  sapphire: "day: teardrop blue; star white 15,-9 *0.3",
  discord: "noon: burst red 0,-8 *0.7; wand -14,4 *0.85 r42; wand 14,4 *0.85 r-42",
  "fire-ruby": "night: flame *1.08; hexagon red 0,8 *0.6",
  "quarrys-help": "day: ground sand; tower 15,-1; cart brick -15,7 *0.7",
  "crystal-shield": "spell: shield sky; shard white *0.62",
  "empathy-gem": "mist: heart pink *1.15 0,1; brilliant white 0,1 *0.42",
  diamond: "night: brilliant steel *1.1; star white -24,10 *0.3; star white 24,-14 *0.3",
  sanctuary: "day: ground lime; tree -29,6 *0.6; tree 29,6 *0.6; temple",
  "lava-jewel":
    "dusk: mountain dark 0,13 *1.1; burst red 2,-7 *0.7; brilliant gold 2,-6 *0.45; drop red -17,-6 *0.22; drop red 21,-4 *0.22",
  "dragons-eye": "ember: eye green",
  crystallize: "deep: keep sky; crystal white -16,10 *0.6 r-25; crystal white 16,10 *0.6 r25",
  "bag-of-baubles":
    "dawn: sack wood -7,0; hexagon teal 17,14 *0.36; brilliant purple 25,3 *0.33; teardrop red 16,-9 *0.3",
  rainbow: "day: rainbow 0,-1; cloud white -23,15 *0.5; cloud white 23,15 *0.5",
  apprentice: "mist: wizard purple -8,0; wand 19,2 *0.85 r18",
  "lightning-shard":
    "night: cloud slate 8,-14 *0.8; bolt gold 0,2; shard sky 22,9 *0.55 r20; shard sky -20,10 *0.45 r-20",
  "phase-jewel": "spell: crescent -24,0 *0.55; crescent 24,0 *0.55 flip; stepcut teal *0.8 r45",

  "mad-cow-disease": "glade: cow r-8",
  faerie: "dawn: faerie green; star gold 27,8 *0.22",
  "moody-goblins":
    "storm: cloud dark 14,-14 *0.55; drop sky 22,-2 *0.16; goblin lime -5,5 *0.95 r-10",
  minotaur: "dusk: minotaur",
  "elven-scout": "glade: tree -28,4 *0.8; elf; lens 24,10 *0.5",
  "goblin-mob": "noon: goblin green -18,10 *0.6; goblin green 18,10 *0.6; goblin lime 0,-8 *0.72",
  "goblin-archers": "dusk: goblin lime -13,2 *0.8; bow 17,0 *0.9",
  "shadow-faerie": "night: crescent 25,-10 *0.45; faerie dark -5,0 r-14",
  orc: "noon: orc",
  dwarves: "day: dwarf white 15,1 *0.85; dwarf brown -14,1 *0.85",
  "little-snakes": "noon: snake green -17,0 *0.95; snake orange 18,2 *0.8 flip",
  "troll-trainer": "cave: troll -6,0; flag gold 19,2 *0.75 r12",
  "tower-gremlin": "mist: goblin purple 0,-9 *0.8; keep 0,28 *1.35",
  "full-moon": "night: moon; cloud slate 20,13 *0.6; star white -27,10 *0.18",
  slasher: "day: burst red *1.05; sabre *1.25 r50",
  ogre: "glade: club 23,0 r18; ogre -6,1",
  "rabid-sheep": "dusk: ground green; sheep",
  imp: "glade: imp -3,0",
  spizzer: "storm: spider",
  werewolf: "night: moon 22,-10 *0.55; wolf -5,0",
  "corrosion-cloud":
    "cave: cloud lime 0,-4 *1.25; skull 0,-4 *0.42; drop lime -14,16 *0.24; drop lime 0,17 *0.24; drop lime 14,16 *0.24",
  unicorn: "mist: horn 11,-12 *0.5 r42; horse pink -3,4 *0.95; star gold 26,6 *0.22",
  "elven-archers": "day: elf -14,1 *0.95; bow 18,1 *0.9 r-15",
  succubus: "dawn: succubus",
  "rock-stompers":
    "noon: ground sand; rock -22,14 *0.35; rock 25,13 *0.3; burst orange 2,14 *0.5; boot slate -2,-1 *0.9 r-8",
  thief: "storm: thief -9,0; sack sand 19,9 *0.62",
  "stone-giant": "day: ground lime; giant stone",
  vampire: "storm: vampire",
  dragon: "mist: flame 27,2 *0.6 r95; dragon -3,0",
  spearman: "glade: spear steel 17,5; soldier blue -6,0",
  gnome: "day: ground green; gnome -3,0; flower gold 21,8 *0.55",
  berserker: "mist: axe 21,2 *0.85 r16; axe -21,2 *0.85 r-16 flip; berserker *0.92",
  warlord: "dusk: warlord",
  "pegasus-lancer": "day: spear steel 27,6 *0.95 r12; horse gold 1,1 *0.95; wing white -20,10 *0.8",
};

/**
 * The motifs for each thing that a card can act on. Any other card's picture is made of these.
 * @type {Record<string, string[]>}
 */
const SUBJECTS = {
  tower: ["tower stone", "keep stone", "tower sand", "keep sky"],
  wall: ["wall brick", "blocks stone", "wall slate", "blocks sand"],
  quarry: ["pick", "cart stone", "shaft", "gear slate"],
  magic: ["wand", "book", "wizard blue"],
  dungeon: ["gate stone", "tent red", "gate sand"],
  bricks: ["blocks brick", "cart brick"],
  gems: ["brilliant sky", "cluster teal", "stepcut purple", "teardrop red"],
  recruits: ["soldier red", "dwarf brown", "elf"],
  damage: ["sword", "axe", "bow", "catapult", "club"],
  again: ["loop gold"],
};

/** The place and scale of each subject, by how many there are. */
const LAYOUTS = [
  [[0, 0, 0.95]],
  [
    [-12, 0, 0.85],
    [20, 4, 0.55],
  ],
  [
    [0, 0, 0.75],
    [24, 6, 0.42],
    [-24, 6, 0.42],
  ],
];

/**
 * Compose a picture of what a card acts on. What it lowers is tilted, and has an arrow down. The id
 * chooses among the skies and motifs, so that cards with like effects seldom look alike.
 * @param {string} id @param {string[]} subjects
 */
function compose(id, subjects) {
  const hash = [...id].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 1_000_003, 0);
  const skies = Object.keys(SKIES);
  const shown = subjects.slice(0, LAYOUTS.length);
  const motifs = shown.map((subject, place) => {
    const [x, y, scale] = LAYOUTS[shown.length - 1][place];
    const choices = SUBJECTS[subject.replace("-", "")];
    const choice = choices[(Math.floor(hash / skies.length) + place) % choices.length];
    const motif = `${choice} ${x},${y} *${scale}`;
    if (!subject.startsWith("-")) return motif;
    return `${motif} r-14; arrow white ${x + 15 * scale},${y + 9 * scale} *${scale / 2} r180`;
  });
  return `${skies[hash % skies.length]}: ${motifs.join(";")}`;
}

/** Draw a card's picture, 50 units high around 0,0. @param {string} id @param {Guide} guide */
export function drawPicture(id, guide) {
  const picture = Object.hasOwn(PICTURES, id)
    ? PICTURES[id]
    : compose(id, guide.cards[id].subjects);
  const [sky, motifs] = picture.split(":");
  return [
    svg("rect", { x: -200, y: -40, width: 400, height: 80, fill: SKIES[sky] }),
    svg("circle", { r: 27, fill: "#fff", opacity: 0.18 }),
    draw(motifs, MOTIFS),
  ];
}
