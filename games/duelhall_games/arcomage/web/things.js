// The buildings, gems, tools and weather in Arcomage's pictures, in the notation of drawing.js.

/** @type {Record<string, string>} */
export const THINGS = {
  // Scenery
  ground: `main M-200,40 L-200,15 Q-40,19 0,16 Q40,13 200,18 L200,40Z`,
  hill: `main M-34,24 Q-16,-8 0,-8 Q16,-8 34,24Z`,
  mountain: `
    main M-28,20 L-14,-8 -8,-3 2,-20 14,-2 18,-6 30,20Z
    shade.flat M2,-20 L14,-2 18,-6 30,20 8,20 4,4 7,-3Z`,
  rock: `
    main M-18,14 L-20,2 -12,-12 4,-16 17,-6 20,8 13,15Z
    shade.flat M4,-16 L17,-6 20,8 13,15 -2,14 8,2Z
    ink.line M-12,-12 L-7,-2 8,2 M-7,-2 L-11,6`,
  waves: `
    blue M-200,40 L-200,4 -48,4 Q-38,4 -32,-4 Q-26,8 -16,4 Q-12,2 -8,-4 Q-2,8 8,4 Q12,2 16,-4 Q22,8 32,4 Q36,2 40,-4 Q46,6 200,4 L200,40Z
    white.line M-30,12 Q-24,16 -18,12 M-6,12 Q0,16 6,12 M18,12 Q24,16 30,12`,
  chasm: `ink M-7,-20 L6,-20 1,-10 9,-3 1,6 5,13 -2,24 -2,13 -7,6 0,-3 -9,-10Z`,
  crack: `ink.flat M0,-20 L5,-20 1,-9 8,-2 0,7 3,20 -4,7 3,-2 -4,-9Z`,
  tree: `
    brown R-2,8 2,20
    green.both M0,-20 L9,-6 5,-6 13,5 8,5 15,13 0,13`,
  flower: `
    green.rod M0,0 L0,20 M0,15 L7,9
    main.both O6,-11 5 O6,-2 5
    main O0,-15 5
    gold O0,-7 4`,
  sun: `
    orange.both M0,-22 L5,-14 15,-16 14,-6 22,0 14,6 15,16 5,14 0,22
    gold O0,0 11`,
  moon: `
    white O0,0 19
    shade.flat O-7,-7 4 O8,-3 2.5 O2,9 5 O-11,6 2`,
  crescent: `bone M4,-18 C-22,-16 -22,16 4,18 Q12,17 16,11 C-6,14 -10,-10 4,-18Z`,
  cloud: `main M-14,10 C-26,10 -25,-5 -15,-4 C-15,-16 -1,-18 3,-10 C10,-15 18,-9 15,-3 C26,-3 25,10 15,10Z`,
  drop: `main M0,-18 C6,-6 12,0 12,7 C12,22 -12,22 -12,7 C-12,0 -6,-6 0,-18Z`,
  rainbow: `
    red M-30,18 C-30,-30 30,-30 30,18Z
    gold M-24,18 C-24,-22 24,-22 24,18Z
    green M-18,18 C-18,-14 18,-14 18,18Z
    blue M-12,18 C-12,-6 12,-6 12,18Z
    white M-6,18 C-6,2 6,2 6,18Z`,
  flame: `
    orange M1,-21 C3,-10 9,-9 10,-3 L13,-9 C22,6 15,20 0,20 C-16,20 -21,4 -11,-9 L-9,-2 C-8,-10 -1,-12 1,-21Z
    gold.flat M0,-3 C4,4 9,7 8,12 C6,21 -7,21 -8,12 C-8,6 -2,4 0,-3Z`,
  bolt: `main M2,-21 L12,-21 4,-5 13,-5 -8,22 -2,3 -11,3Z`,
  star: `main.both M0,-20 Q3,-3 20,0 Q3,3 0,20`,
  burst: `main M0,-21 L4,-9 16,-16 11,-4 22,1 10,5 14,17 3,11 -3,21 -6,9 -19,13 -11,2 -21,-7 -8,-7Z`,
  ripples: `main.line.both M17,-9 Q22,0 17,9 M22,-13 Q29,0 22,13 M27,-17 Q36,0 27,17`,
  arrow: `main M-6,18 L-6,-2 -14,-2 0,-19 14,-2 6,-2 6,18Z`,
  loop: `
    main.rod M11,8 C2,20 -16,12 -14,-2 C-12,-14 2,-17 9,-9
    main M17,-15 L17,0 3,-2Z`,
  note: `
    main M-8,12 L-8,-14 15,-19 15,8 12,8 12,-11 -5,-7 -5,12Z
    main O-11,13 6 5 O9,9 6 5`,
  heart: `
    main.both M0,-9 C6,-24 34,-10 0,19
    shine.flat O-9,-6 3 4`,

  // Buildings
  brick: `
    main R-10,-5 10,5
    shine.flat R-9,-4 9,-2`,
  wall: `
    main.both M0,-12 L4,-12 4,-6 12,-6 12,-12 20,-12 20,18 0,18
    shade.flat R-8,-6 8,2 R-14,2 0,10 R8,10 20,18
    ink.line.both M0,2 L20,2 M0,10 L20,10 M8,-6 L8,2 M0,2 L0,10 M14,2 L14,10 M8,10 L8,18`,
  blocks: `
    main R-22,4 -2,18 R-2,4 22,18 R-22,-10 -11,4 R-11,-10 11,4 R11,-10 22,4
    shade.flat R-11,-10 11,4 R-22,4 -2,18`,
  tower: `
    main.both M0,-7 L7,-7 9,20 0,20
    shade.flat M3,-7 L7,-7 9,20 4,20Z
    red.both M0,-22 L11,-7 0,-7
    ink.both M0,-2 Q2,-2 2,1 L2,4 0,4 M0,12 Q3,12 3,15 L3,20 0,20`,
  keep: `
    main.both M0,-19 L3,-19 3,-15 7,-15 7,-19 12,-19 12,-10 9,-7 10,20 0,20
    shade.flat M4,-7 L9,-7 10,20 5,20Z
    ink.line M-9,-7 L9,-7
    ink R-1,-2 1,6`,
  gate: `
    main.both M0,-21 L4,-21 4,-17 12,-17 12,-21 22,-21 22,20 0,20
    ink.both M0,-12 Q14,-12 14,2 L14,20 0,20
    steel.line.both M0,-11 L0,15 M5,-10 L5,15 M10,-7 L10,15 M0,-4 L12,-4 M0,3 L13,3 M0,10 L13,10`,
  door: `
    gold.both M0,-18 Q12,-18 12,-5 L12,18 0,18
    wood M-12,18 L-12,-5 Q-12,-14 -2,-20 L-2,22Z
    ink O-5,3 1`,
  shaft: `
    ink R-12,-10 12,20
    wood.both R11,-12 16,20
    wood R-19,-16 19,-10`,
  temple: `
    white.both R14,-6 19,14 R3,-6 8,14 M0,14 L23,14 23,20 0,20
    gold.both M0,-21 L24,-9 24,-6 0,-6
    teal O0,-12 3`,
  tent: `
    white.both M0,-13 Q8,-3 19,1 L21,19 0,19
    main.both M0,-13 Q8,-3 19,1 L0,1
    ink.both M0,3 Q2,14 8,19 L0,19
    ink.line M0,-13 L0,-22`,
  flag: `
    wood.rod M0,-19 L0,20
    main M1,-19 L21,-17 15,-11 21,-5 1,-4Z`,

  // Gems and magic
  brilliant: `
    main.both M0,-14 L11,-14 20,-4 0,19
    shine.flat M-11,-14 L-3,-14 -8,-4 -20,-4Z M-8,-4 L8,-4 0,19Z
    shade.flat M8,-4 L20,-4 0,19Z
    ink.line.both M0,-4 L20,-4 M3,-14 L8,-4 0,19`,
  stepcut: `
    main.both M0,-19 L8,-19 14,-13 14,13 8,19 0,19
    shine.flat M-8,-19 L8,-19 7,-11 -7,-11 -7,11 -14,13 -14,-13Z
    shade.flat M14,-13 L14,13 8,19 -8,19 -7,11 7,11 7,-11Z
    ink.line.both M0,-11 L7,-11 7,11 0,11 M7,-11 L11,-16 M7,11 L11,16`,
  hexagon: `
    main.both M0,-16 L10,-16 19,0 10,16 0,16
    shine.flat M-10,-16 L10,-16 5,-8 -5,-8 -10,0 -19,0Z
    shade.flat M19,0 L10,16 -10,16 -5,8 5,8 10,0Z
    ink.line.both M0,-8 L5,-8 10,0 5,8 0,8 M5,-8 L10,-16 M10,0 L19,0 M5,8 L10,16`,
  teardrop: `
    main.both M0,-21 L14,3 13,13 6,20 0,20
    shine.flat M0,-21 L0,-7 -7,5 -14,3Z
    shade.flat M14,3 L13,13 6,20 -6,20 0,13 7,5Z
    ink.line.both M0,-21 L0,-7 7,5 0,13 6,20 M7,5 L14,3`,
  crystal: `
    main.both M0,-21 L8,-11 6,19 0,19
    shine.flat M0,-21 L-2,-9 -2,19 -6,19 -8,-11Z
    ink.line M-8,-11 L-2,-9 8,-11 M0,-21 L-2,-9 -2,19`,
  cluster: `
    main.both M3,19 L8,-2 18,-10 20,2 11,19Z
    main.both M0,-21 L8,-11 5,19 0,19
    shine.flat M0,-21 L0,19 -5,19 -8,-11Z M-18,-10 L-8,19 -11,19 -20,2Z
    ink.line M0,-21 L0,19`,
  shard: `
    main M0,-21 L8,-2 0,21 -8,2Z
    shine.flat M0,-21 L0,21 -8,2Z`,
  prism: `
    white.rod M-40,8 L-6,0
    red.flat M4,-4 L60,-14 60,-4Z
    gold.flat M4,-3 L60,-4 60,6Z
    green.flat M4,-2 L60,6 60,16Z
    blue.flat M4,-1 L60,16 60,26Z
    sky M0,-18 L18,15 -18,15Z
    shine.flat M0,-17 L-4,14 -17,14Z`,
  oyster: `
    pink.both M0,-20 Q7,-22 9,-16 Q17,-17 17,-9 Q24,-5 18,6 L0,8
    ink.line.both M9,-16 L4,0 M17,-9 L7,2
    purple.both M0,6 L22,6 Q18,20 0,20
    white O0,2 9
    shade.flat M8,0 Q8,11 -3,10 Q5,8 8,0Z`,
  magnet: `
    red.both M0,18 Q17,18 17,0 L17,-9 7,-9 7,0 Q7,8 0,8
    steel.both R7,-17 17,-9`,
  eye: `
    main.both M0,-17 L7,-22 10,-15 19,-17 19,-10 31,0 19,11 18,17 9,15 0,21
    gold.both M0,-11 Q14,-11 24,0 Q14,11 0,11
    orange.flat O0,0 9 10
    ink.both M0,-10 Q6,0 0,10
    white.flat O-5,-4 2`,
  lattice: `main.rod.both M0,-15 L20,0 0,15 M0,0 L20,0 M0,-15 L0,15`,
  wand: `
    wood.rod M0,20 L0,-6
    gold.both M0,-22 L3,-15 10,-14 5,-9 6,-2 0,-6`,
  book: `
    brown.both M0,-8 L23,-9 23,15 0,17
    white.both M0,-9 Q9,-16 20,-12 L20,11 Q9,8 0,14Z
    slate.line.both M4,-5 Q10,-9 16,-7 M4,1 Q10,-3 16,-1 M4,7 Q10,3 16,5`,
  scales: `
    gold.rod.both M0,-18 L0,18 8,18 M0,-13 L18,-13
    bone.line.both M18,-12 L10,6 M18,-12 L26,6
    gold.both M9,6 L27,6 Q18,17 9,6Z`,
  sack: `
    main.both M0,-15 L10,-18 5,-8 C22,2 22,19 0,19
    gold.rod M-6,-8 L6,-8
    shade.flat M7,-5 C22,4 20,19 0,19 Q16,12 7,-5Z`,

  // Tools and weapons
  pick: `
    wood.rod M0,-14 L0,21
    steel.both M0,-19 Q13,-19 20,-6 Q11,-13 0,-12`,
  hammer: `
    wood.rod M0,-10 L0,21
    slate R-11,-19 11,-7
    shine.flat R-10,-18 10,-15`,
  shovel: `
    wood.rod M0,-19 L0,4 M-5,-19 L5,-19
    steel.both M0,3 L8,3 Q9,17 0,22`,
  gear: `
    main.both M0,-20 L4,-20 5,-14 9,-12 15,-14 19,-7 14,-3 14,3 19,7 15,14 9,12 5,14 4,20 0,20
    ink O0,0 5`,
  cart: `
    main M-16,-4 L-13,-13 -6,-12 -1,-19 7,-13 13,-14 16,-4Z
    slate.both M0,-5 L20,-5 15,13 0,13
    ink.line M-18,0 L18,0
    dark.both O9,14 5
    steel.flat.both O9,14 1.5`,
  chest: `
    brown M-17,-2 L-15,-17 15,-17 17,-2Z
    gold O-9,-3 6 O9,-3 6 O0,-6 7
    wood R-19,-1 19,18
    gold.both R11,-1 15,18
    gold R-3,2 3,9`,
  hourglass: `
    sky.both M0,-17 L11,-17 Q11,-5 2,0 Q11,5 11,17 L0,17
    sand.flat.both M0,-8 L8,-8 Q5,-3 0,0 M0,7 L10,16 0,16
    wood.rod M-13,-18 L13,-18 M-13,18 L13,18`,
  plan: `
    blue R-22,-16 22,16
    white.line M-14,11 L-14,-3 -9,-3 -9,1 -4,1 -4,-6 2,-13 8,-6 8,1 14,1 14,11Z M-1,11 L-1,5 5,5 5,11
    steel.both R20,-19 25,19`,
  lens: `
    brown.rod M8,8 L19,19
    shine O-3,-3 14
    gold.rod O-3,-3 14`,
  lamp: `
    gold.both M0,-19 C16,-19 17,-2 9,4 Q6,7 6,11 L0,11
    slate R-6,11 6,19
    ink.line.both M2,11 L2,0 5,-5 M0,15 L6,15`,
  chain: `
    steel.rod O-22,8 5.5
    ink.line M-16,8 L2,6
    steel O-12,9 3.5 2.2 O-6,9 3.5 2.2 O0,7 3.5 2.2
    dark O15,1 14
    shine.flat O10,-5 3`,
  catapult: `
    wood.rod M-18,13 L18,13 M2,13 L8,-3 15,13 M14,12 L-13,-8
    brown M-22,-13 L-9,-11 Q-17,-1 -22,-13Z
    brown.both O12,15 5`,
  sword: `
    steel.both M0,-22 L4,-16 3,9 0,9
    brown.rod M0,10 L0,19
    gold.rod M-7,9 L7,9`,
  sabre: `
    steel M-2,9 Q1,-8 -7,-22 Q12,-12 4,9Z
    brown.rod M1,10 L1,19
    gold.rod M-5,9 L7,9`,
  axe: `
    wood.rod M0,-19 L0,21
    steel M1,-14 Q8,-14 12,-21 Q21,-9 12,2 Q8,-6 1,-6Z`,
  club: `
    bone.both M5,-17 L12,-15 6,-11 M5,-8 L11,-5 4,-2
    wood.both M0,-21 Q8,-21 7,-12 L2,20 0,20`,
  spear: `
    wood.rod M0,-10 L0,28
    main.both M0,-27 L6,-14 0,-7`,
  bow: `
    white.line M-2,-20 L-12,0 -2,20
    wood.rod M-2,-20 Q20,0 -2,20
    ink.line M-12,0 L18,0
    steel M15,-4 L24,0 15,4Z`,
  shield: `
    main.both M0,-20 Q8,-15 17,-16 Q19,10 0,21
    shade.flat M0,-20 Q8,-15 17,-16 Q19,10 0,21Z`,
  boot: `
    main M-13,-24 L7,-24 6,-3 Q22,0 22,11 L-14,11Z
    brown R-15,9 23,15
    ink.line M0,-14 L6,-14 M0,-8 L6,-8`,
};
