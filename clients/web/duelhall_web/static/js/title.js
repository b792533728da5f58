// Sets the tab's title: the number of matches that await a move, any alerts, then the page's name.

let pageName = "";
let count = 0;
/** Each alert's text, by its source. @type {Map<string, string>} */
const alerts = new Map();

function draw() {
  const text = [...alerts.values(), pageName, "Duelhall"].filter(Boolean).join(" · ");
  document.title = count ? `(${count}) ${text}` : text;
}

/** @param {number} matches Zero removes the mark. */
export function setTitleCount(matches) {
  count = matches;
  draw();
}

/** @param {string} name */
export function setTitle(name) {
  pageName = name;
  draw();
}

/** @param {string} source @param {string} text An empty text removes the alert. */
export function setTitleAlert(source, text) {
  alerts.set(source, text);
  draw();
}
