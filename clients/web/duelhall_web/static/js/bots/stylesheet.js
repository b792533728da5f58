// Loads the styles of hosted bots, which the first load leaves out.

import { loadStylesheet } from "../dom.js";

/** Resolves when the styles have loaded or failed. */
export const stylesLoaded = loadStylesheet(new URL("../../css/bots.css", import.meta.url).href);
