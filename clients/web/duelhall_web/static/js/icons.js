// The page's icons, as SVG paths for `icon`.

export const ICONS = {
  menu: "M4 6h16M4 12h16M4 18h16",
  close: "M6 6l12 12M18 6L6 18",
  first: "M6 5v14M18 6l-7 6 7 6",
  back: "M15 6l-7 6 7 6",
  forward: "M9 6l7 6-7 6",
  last: "M18 5v14M6 6l7 6-7 6",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  help: "M8.5 9a3.5 3.5 0 1 1 5.5 2.9c-1.2.8-2 1.4-2 2.6M12 18.5v.1",
  up: "M6 15l6-7 6 7",
  down: "M6 9l6 7 6-7",
  check: "M5 13l4 4L19 7",
  warning: "M12 4L2.5 20h19zM12 10v4M12 17v.1",
  link: "M10 14l4-4M8 11l-3 3a3.5 3.5 0 0 0 5 5l3-3M11 8l3-3a3.5 3.5 0 0 1 5 5l-3 3",
  bin: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
  bot: "M5 9h14v10H5zM12 9V5M9 13v2M15 13v2M11 5h2",
};
