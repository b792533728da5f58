// Opens and saves files through the browser, so that none is overwritten without asking.

import { h, saveFile } from "/static/js/dom.js";
import { withErrorToast } from "/static/js/toast.js";
import { verbatimRefusal, config } from "./api.js";

/** @param {(file: {name: string, content: string}) => unknown} onPick Receives the file's name, and its bytes in base64. */
export function pickFile(onPick) {
  const picker = h("input", { type: "file" });
  picker.onchange = withErrorToast(async () => {
    const file = picker.files?.[0];
    if (file) await onPick({ name: file.name, content: await readAsBase64(file) });
  });
  picker.click();
}

/** @param {File} file @returns {Promise<string>} */
function readAsBase64(file) {
  const maxBytes = config.most_file_bytes;
  if (file.size > maxBytes)
    throw verbatimRefusal(`${file.name}: the limit on a file is ${maxBytes} bytes`);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(verbatimRefusal(`${file.name} cannot be read`));
    reader.readAsDataURL(file);
  });
}

/** @param {{name: string, text: string}} file */
export const download = ({ name, text }) => saveFile(name, new Blob([text]));
