// The people and beasts in Arcomage's pictures, in the notation of drawing.js.

/** @type {Record<string, string>} */
export const CREATURES = {
  goblin: `
    main.both M9,-6 L25,-12 Q21,3 10,5Z
    main.both M0,-14 Q13,-14 12,2 Q10,15 0,17
    gold.both M2,-1 L9,-5 Q9,2 2,-1Z
    ink.flat.both O6,-2 1.2
    white.both M0,8 L7,6 Q5,12 0,12`,
  orc: `
    dark.both M0,12 L16,12 24,24 0,24
    green.both M11,-6 L20,-11 14,3Z
    green.both M0,-17 Q12,-17 12,-4 L15,8 Q14,18 0,18
    ink M-3,-14 L-5,-22 5,-22 3,-14Z
    gold.both M2,-3 L10,-7 8,-1Z
    ink.line.both M0,10 L10,10 M2,3 L3,4
    white.both M5,10 L10,1 10,10Z`,
  ogre: `
    sand.both O17,2 4
    bone M-3,-15 L0,-23 3,-15Z
    sand.both M0,-17 Q11,-17 14,-3 Q23,19 0,19
    white O0,-5 6
    ink.flat O0,-4 2.5 M-8,-13 L8,-13 0,-9Z
    ink M-10,8 Q0,4 10,8 Q0,19 -10,8Z
    white R-6,6 -2,10 R2,6 6,10`,
  troll: `
    orange.both M0,-22 L4,-16 10,-21 11,-13 18,-14 12,-3 0,-3
    teal.both M10,-4 Q24,-4 19,10 Q13,8 10,3Z
    teal.both M0,-12 Q12,-12 12,2 Q14,19 0,19
    white.both O5,-4 2.6
    ink.flat.both O5,-4 1.2
    ink.line M-9,12 Q0,17 9,12
    white.both M6,13 L9,7 9,12Z
    teal.both M0,-3 Q2,-3 3,2 Q8,11 0,11`,
  imp: `
    red.rod M8,14 Q26,18 23,2
    red M18,3 L23,-7 28,3Z
    bone.both M4,-10 Q10,-13 9,-22 Q18,-13 11,-5Z
    red.both M0,-12 Q10,-12 12,-3 L18,-5 12,5 Q8,14 0,20
    gold.both M2,0 L9,-4 8,2Z
    white.both M0,8 L8,5 Q5,13 0,13`,
  dwarf: `
    main.both M0,-4 L13,-4 Q19,10 8,16 L7,20 3,18 0,23
    skin.both M0,-8 L10,-8 9,3 0,3
    main.both M0,3 Q7,0 12,8 Q4,9 0,5
    skin O0,1 3
    ink.flat.both O5,-3 1.3
    slate.both M0,-20 Q13,-20 13,-7 L0,-7
    gold R-14,-9 14,-6`,
  gnome: `
    white.both M0,0 L11,0 Q13,14 0,23
    skin.both M0,-2 L9,-2 Q9,8 0,7
    pink O0,6 3
    ink.flat.both O4.5,2.5 1.2
    red M-12,0 Q-6,-16 5,-23 Q5,-12 12,0 Q0,-3 -12,0Z`,
  elf: `
    green.both M0,10 L12,13 18,24 0,24
    gold.both M0,-12 L11,-10 13,15 0,12
    skin.both M8,-2 L21,-9 9,6Z
    skin.both M0,-8 L9,-6 Q9,10 0,14
    red M5,-13 Q10,-24 20,-22 Q16,-13 5,-13Z
    green M-14,-5 Q-6,-24 6,-17 L13,-5 Q0,-10 -14,-5Z
    ink.flat.both O4,1 1.3
    ink.line M-2,8 Q0,9 2,8`,
  wizard: `
    main.both M0,10 L11,12 16,24 0,24
    skin O0,5 9
    ink.flat.both O3.5,4 1.2
    ink.line M-3,9 Q0,11 3,9
    main M-17,0 L-8,-4 -2,-20 11,-22 5,-16 8,-4 17,0 Q0,3 -17,0Z
    gold.flat O0,-8 2.2`,
  soldier: `
    main.both M0,11 L12,12 18,24 0,24
    skin.both M0,-5 L10,-5 Q10,14 0,14
    steel.both M0,-19 Q11,-16 11,-6 L18,-2 0,-2
    ink.flat.both O4,2 1.3
    ink.line M-3,9 L3,9`,
  berserker: `
    orange.both M0,-22 L5,-15 12,-20 12,-12 20,-12 15,-4 21,2 14,6 16,15 8,14 0,23
    skin.both M0,-11 L9,-10 10,2 6,6 0,4
    white.both M2,-3 L8,-6 7,-1Z
    ink O0,9 5 5.5
    white.flat R-3,5 3,7`,
  warlord: `
    red.both M0,10 L18,10 27,24 0,24
    bone.both M10,-9 Q20,-10 19,-23 Q29,-5 11,-1Z
    dark.both M0,-17 Q12,-16 12,-4 L13,13 4,19 0,17
    gold.both M0,-2 L10,-5 9,0 2,2 2,13 0,13
    gold.both M0,-22 L3,-15 9,-19 10,-10 0,-10`,
  thief: `
    dark.both M0,-21 Q15,-15 15,4 L12,11 20,24 0,24
    skin.both M0,-11 Q9,-8 10,2 L0,4
    red.both M0,2 L10,1 Q8,12 0,17
    ink.both M0,-5 L9,-7 10,0 0,-1
    white.flat.both O5,-3.4 2.2 1.3`,
  vampire: `
    red.both M0,18 L8,4 25,-6 18,14 22,24 0,24
    ink.both M0,19 L17,13 23,24 0,24
    steel.both M0,-16 Q12,-16 11,0 Q9,14 0,17
    ink.both M0,-20 Q15,-20 11,-2 Q10,-14 6,-12 L0,-6
    red.both M2,-1 L8,-3 7,1Z
    ink.line M-6,7 L6,7
    white.both M2,7 L4,13 5.5,7Z`,
  succubus: `
    dark.both M8,6 L20,-16 Q32,-8 33,8 Q27,2 24,11 Q19,5 14,14Z
    purple.both M0,-16 Q14,-16 12,4 Q12,12 16,21 L0,19
    bone.both M4,-14 Q9,-16 8,-23 Q15,-16 10,-10Z
    pink.both M0,-11 Q3,-5 8,-4 Q9,9 0,14
    ink.both M2,1 L7,-1 5,2Z
    red O0,8 2.6 1.3`,
  faerie: `
    sky.both M1,-3 Q12,-24 22,-16 Q23,-4 1,-1 Q20,2 15,12 Q7,14 1,-1Z
    skin.rod.both M2,10 L2,19
    main.both M0,-6 L3,-5 8,12 3,10 0,13
    main O0,-13 6.5 O0,-20 2.5
    skin O0,-11 4.6
    ink.flat.both O1.8,-11 0.8`,
  giant: `
    main.both M4,10 L13,10 14,22 3,22Z
    main.both M0,-10 L16,-12 12,12 0,12
    main.both M14,-13 L23,-10 27,4 18,5Z M17,5 L28,4 28,14 18,15Z
    main R-7,-21 7,-7
    gold.both R2,-16 5,-14
    ink.line M-3,-10 L3,-10 M-8,-3 L-2,1 -4,7 M8,-4 L5,2`,
  cow: `
    bone.both M6,-13 Q12,-14 12,-21 Q18,-12 10,-8Z
    white.both M10,-8 Q20,-11 23,-4 Q16,1 10,-2Z
    white.both M0,-15 Q13,-15 11,6 L0,6
    ink.flat M2,-15 Q13,-14 11,2 Q0,0 2,-15Z
    white O-5,-5 4 O6,-4 3
    ink.flat O-6,-6 1.3 O7,-3 1.3
    red M2,15 L9,14 Q10,24 5,23Z
    pink O0,10 13 7.5
    ink.flat.both O5,9 1.6`,
  minotaur: `
    brown.both M0,8 L16,9 27,24 0,24
    bone.both M8,-12 Q21,-10 21,-23 Q32,-3 10,-4Z
    wood.both M0,-15 Q14,-15 12,-1 L7,10 0,10
    sand O0,9 8.5 6
    red.both M3,-2 L9,-6 8,-1Z
    ink.flat.both O3.5,8 1.4
    gold.rod M-3.5,12 C-8,22 8,22 3.5,12`,
  sheep: `
    dark.rod M-12,10 L-13,20 M8,10 L9,20
    white M-16,11 C-27,11 -27,-3 -19,-4 C-20,-15 -8,-17 -4,-11 C2,-18 13,-13 12,-6 C22,-2 18,12 9,11 C5,17 -2,16 -3,12 C-7,17 -14,16 -16,11Z
    dark M9,-9 L1,-9 7,-3 Q9,10 18,9 Q25,7 21,-5 L27,-11 19,-10Z
    red O11.5,-3 2.2 O18,-3.5 2.2
    white O15,9 2.6 O20,9 2.2 O18,13 1.8`,
  snake: `
    main.rod M-13,17 C2,22 14,15 4,9 C-12,2 -10,-8 2,-11
    red.line M12,-11 L18,-10 20,-13 M18,-10 L20,-7
    main O6,-12 7 4.6
    ink.flat O7,-13 1.2`,
  spider: `
    dark.rod.both M6,0 L16,-15 25,-8 M6,3 L20,-4 28,5 M6,6 L19,6 24,17 M5,8 L12,13 13,21
    purple O0,-7 10 12
    gold.flat.both M0,-15 L4,-8 0,-2
    dark O0,8 7.5 6.5
    red.flat.both O3,7 1.8
    white.both M1,13 L3,19 5,12Z`,
  wolf: `
    slate.both M0,-11 L6,-12 16,-22 17,-6 22,5 15,6 17,12 8,13 0,22
    pink.flat.both M10,-12 L14,-17 14,-9Z
    steel.both M0,-1 L4,1 8,11 0,21
    gold.both M4,-2 L12,-6 10,0Z
    ink.both M0,5 L3,5 0,9 M0,12 L6,11 0,19
    white.flat.both M2,11.5 L3,16 5,11.5Z`,
  horse: `
    main M2,-15 Q-16,-16 -17,0 Q-23,8 -20,22 L-6,22Z
    white M-13,24 Q-14,-2 -4,-11 L-4,-19 2,-13 Q8,-12 12,-4 L20,5 Q21,13 13,11 L4,5 Q3,14 9,24Z
    ink.flat O6,-4 1.5 O16,6 1`,
  horn: `
    gold M-4,18 L0,-20 4,18Z
    ink.line M-3,10 L3,6 M-2,0 L2,-3`,
  wing: `
    main M18,16 Q14,-12 -22,-19 Q-22,-9 -13,-6 L-19,-4 Q-16,4 -7,4 L-11,8 Q-6,14 2,11 Q4,19 18,16Z
    ink.line M-13,-6 L2,-1 M-7,4 L6,6`,
  dragon: `
    brick M-14,14 L-22,-20 Q-36,-12 -40,6 Q-33,1 -30,11 Q-24,6 -22,18Z
    gold M-10,-6 L-19,-3 -13,2 -21,7 -15,11 -21,18 -12,20Z
    bone M-5,-10 L-15,-21 2,-13Z
    red M-17,24 Q-16,-4 -7,-11 Q0,-17 7,-10 L18,-9 21,-3 4,-1 17,5 14,9 1,6 Q-3,14 3,24Z
    white M9,-2 L11,2 13,-2Z M15,-2 L17,1 19,-3Z
    gold M-2,-9 L5,-7 0,-4Z`,
  skull: `
    bone.both M0,-18 C20,-18 20,6 9,9 L9,18 0,18
    ink.flat.both O7,-2 4.6 M0,4 L3,9 0,9
    ink.line.both M3,13 L3,18`,
};
