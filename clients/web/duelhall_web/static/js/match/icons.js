// The icons that only the match page uses, which the lobby need not load.

export const MATCH_ICONS = {
  flag: "M6 21V4h12l-3 4 3 4H6",
  abort: "M6 6l12 12M18 6L6 18",
  draw: "M5 9h14M5 15h14",
  hint: "M10 21h4M9.5 17.5c0-3-3.5-4-3.5-8a6 6 0 0 1 12 0c0 4-3.5 5-3.5 8z",
  flip: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
  sound: "M4 9.5v5h3l5 4v-13l-5 4zM16 9.5a4 4 0 0 1 0 5M18.5 6.5a8 8 0 0 1 0 11",
  muted: "M4 9.5v5h3l5 4v-13l-5 4zM16 9.5l5 5M21 9.5l-5 5",
  review: "M4 4v16h16M7 15l4-5 3 3 5-7",
};
