// The tab's title: the page's name, after whatever needs the reader's attention.

let pageName = "";
/** By what raised them. @type {Map<string, string>} */
const alerts = new Map();

function draw() {
  document.title = [...alerts.values(), pageName, "Duelhall"].filter(Boolean).join(" · ");
}

/** @param {string} name */
export function setTitle(name) {
  pageName = name;
  draw();
}

/** @param {string} source @param {string} text Empty to take it away. */
export function setTitleAlert(source, text) {
  alerts.set(source, text);
  draw();
}
