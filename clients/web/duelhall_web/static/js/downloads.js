// Files from the API. A link could not carry the token.

import { fetched } from "./api.js";
import { button } from "./controls.js";
import { h } from "./dom.js";

/** @param {Child} label @param {string | (() => string)} address Under /api/v1. */
export const downloadButton = (label, address) =>
  button(label, async () => {
    const { name, file } = await fetched(
      "GET",
      typeof address === "string" ? address : address(),
      undefined,
      async (response) => ({
        name:
          response.headers.get("Content-Disposition")?.split('"')[1] ??
          response.url.split("/").at(-1),
        file: await response.blob(),
      }),
    );
    const href = URL.createObjectURL(file);
    h("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  });
