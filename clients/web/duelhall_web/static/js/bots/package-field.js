// The field in which a user picks or drops a bot's source file or zip, and the upload of that file.

import { api, path, Refusal } from "../api.js";
import { fill, h, icon } from "../dom.js";
import { sizeText } from "./sizes.js";

const SUFFIXES = ".c .cpp .cc .cxx .rs .go .java .js .mjs .cjs .py .rules .toml".split(" ");
const UPLOAD_ICON = "M12 16V4M7 9l5-5 5 5M4 15v5h16v-5";

/**
 * Say why this file cannot be a bot, or return null if it may be one.
 * @param {File} file @param {number} maxBytes
 */
function findProblem({ name, size }, maxBytes) {
  if (![...SUFFIXES, ".zip"].some((suffix) => name.toLowerCase().endsWith(suffix)))
    return `“${name}” is not a kind of file that can be built. Choose a .zip of the bot's folder, or one source file: ${SUFFIXES.join(", ")}.`;
  if (!size) return `“${name}” is empty. Save it, and choose it again.`;
  if (size > maxBytes)
    return `“${name}” is ${sizeText(size)}, and the limit is ${sizeText(maxBytes)}. Leave out build output, and data that the bot does not read.`;
  return null;
}

/**
 * Read a file now. A browser refuses once the file has changed on disk, and would report that
 * during the upload as a failure of the network.
 * @param {File} file
 */
async function readNow(file) {
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    const message = `“${file.name}” has changed or moved since you chose it. Choose it again.`;
    throw new Refusal({ code: "unreadable", message });
  }
}

/**
 * Return the field's `element`, and a function that uploads the chosen file and empties the field.
 * @param {HostingOverview["limits"]} limits @param {AbortSignal} signal
 */
export function packageField({ archive_bytes, unpacked_bytes, files }, signal) {
  const input = h("input", {
    type: "file",
    required: true,
    accept: [...SUFFIXES, ".zip"].join(),
    "aria-label": "Source file or zip",
    "aria-describedby": "package-hint",
    onchange: () => show(),
  });
  const caption = h("span");
  const zone = h("label", { class: "drop-zone" }, input, icon(UPLOAD_ICON), caption);
  const failure = h("p", { class: "failure", role: "alert" });
  const hint = h(
    "small",
    { id: "package-hint" },
    `One file of C, C++, Rust, Go, Java, JavaScript or Python, or a zip of a folder. Up to ${sizeText(archive_bytes)}, and ${sizeText(unpacked_bytes)} in ${files} files once unpacked.`,
  );

  /**
   * Show the chosen file, or drop it and say what is wrong with it.
   * @param {string | null} [problem] What is already known to be wrong.
   */
  function show(problem) {
    problem ??= input.files?.[0] && findProblem(input.files[0], archive_bytes);
    if (problem) input.value = "";
    const file = input.files?.[0];
    fill(failure, problem);
    zone.classList.toggle("chosen", !!file);
    fill(
      caption,
      file
        ? [h("b", null, file.name), h("small", null, sizeText(file.size))]
        : [h("b", null, "Choose a source file or a zip"), h("small", null, "or drop it here")],
    );
  }

  /** @param {DataTransfer} dropped */
  function take(dropped) {
    if (dropped.files.length > 1 || dropped.items[0]?.webkitGetAsEntry()?.isDirectory)
      return show("A bot of several files goes up as one zip. Zip its folder, and drop that.");
    input.files = dropped.files;
    show();
  }

  // The whole window takes the drop: after a near miss the browser would leave for the file.
  /** @param {DragEvent} event */
  function onDrag(event) {
    if (!zone.isConnected || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("dragging", event.type === "dragover");
    if (event.type === "drop") take(event.dataTransfer);
  }
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    addEventListener(type, onDrag, { signal });

  /**
   * Upload the file as a new version of `bot`, which is created if the name is free.
   * @param {string} bot @param {string[]} [ladders] Those to enter besides the ones it is on.
   */
  async function upload(bot, ladders = []) {
    const [file] = input.files ?? [];
    const query = new URLSearchParams([
      ["filename", file.name],
      ...ladders.map((name) => ["ladder", name]),
    ]);
    const content = await readNow(file).catch((problem) => {
      clear();
      throw problem;
    });
    await api("POST", path`/bots/${bot}/versions?` + query, content);
    clear();
  }

  function clear() {
    input.value = "";
    show();
  }

  show();
  return { element: h("div", { class: "hinted" }, zone, failure, hint), upload };
}
