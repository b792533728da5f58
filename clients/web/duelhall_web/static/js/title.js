// Sets the tab's title: any alerts, then the page's name.

let pageName = "";
/** Each alert's text, by its source. @type {Map<string, string>} */
const alerts = new Map();

function draw() {
  document.title = [...alerts.values(), pageName, "Duelhall"].filter(Boolean).join(" · ");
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
