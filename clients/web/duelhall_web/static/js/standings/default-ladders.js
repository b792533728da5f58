// Tells the ladders that a game starts with from those that an operator has added.

/** @param {Ladder} ladder */
export const isDefaultLadder = ({ name, game, seats, clock }) =>
  !clock || name === game || name === `${game}-${seats}`;
