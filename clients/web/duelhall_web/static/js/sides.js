// Gives each seat a side: a colour and a shape, which css/base.css draws. The viewer has the first.

/** What a screen reader calls each side. */
export const SHAPES = ["Circles", "Squares", "Leaves", "Arches", "Cups", "Drops", "Fans", "Tabs"];

/**
 * Return the number of a seat's side: 0 for the near seat, and from 1 up for the others in order.
 * @param {number} seat @param {number} near
 */
export const sideNumber = (seat, near) => (seat === near ? 0 : seat < near ? seat + 1 : seat);

/**
 * Return the classes that give an element the colour and shape of a seat's side.
 * @param {number} seat @param {number} near
 */
export function sideOf(seat, near) {
  const side = sideNumber(seat, near);
  return ["near", "far"][side] ?? `far side-${side}`;
}

/**
 * Return all `count` seats in turn order, beginning with `first`.
 * @param {number} first @param {number} count
 */
export const seatsFrom = (first, count) =>
  Array.from({ length: count }, (_, place) => (first + place) % count);
