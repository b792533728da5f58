// Downloads files from the API. A plain link would not carry the token.

import { fetchApi } from "./api.js";
import { button } from "./controls.js";
import { saveFile } from "./dom.js";

/** @param {string} address Under /api/v1. */
export async function download(address) {
  const { name, file } = await fetchApi("GET", address, undefined, async (response) => ({
    name:
      response.headers.get("Content-Disposition")?.split('"')[1] ?? response.url.split("/").at(-1),
    file: await response.blob(),
  }));
  saveFile(name, file);
}

/** @param {Child} label @param {string | (() => string)} address Under /api/v1. */
export const downloadButton = (label, address) =>
  button(label, () => download(typeof address === "string" ? address : address()));
