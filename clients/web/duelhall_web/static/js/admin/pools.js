// The admin page's Cards section: upload card pools and choose each game's default.

import { api, path, Refusal } from "../api.js";
import { button, askToConfirm, field, PRIMARY } from "../controls.js";
import { h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { listGames } from "../games.js";
import { note, panel, row, tag } from "../layout.js";
import { toast } from "../toast.js";
import { pluralize } from "../format.js";
import { actionButton, formDialog, listItem, actionList } from "./action-lists.js";
import { codePageMenu } from "./code-pages.js";

const MAX_BYTES = 256 * 1024;

/** @param {string} message */
const inputError = (message) => new Refusal({ code: "bad_message", message });

/**
 * Return the bytes of a card file in base64. The server parses them.
 * @param {File | undefined} file
 */
async function readAsBase64(file) {
  if (!file) throw inputError("choose a file of cards");
  if (file.size > MAX_BYTES) throw inputError(`the limit on a pool is ${MAX_BYTES} bytes`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {File | undefined} file */
async function readRatios(file) {
  try {
    return file && JSON.parse(await file.text());
  } catch {
    throw inputError(`the file ${file?.name} is not the lab's ratios.json`);
  }
}

/**
 * Return whether a pool of this name exists and may be replaced. It asks the server, because
 * another operator may just have loaded one.
 * @param {string} game @param {string} name
 */
async function isReplaceable(game, name) {
  /** @type {{games: GameOnOffer[]}} */
  const { games } = await api("GET", "/games");
  const found = games.find(({ id }) => id === game);
  return found && Object.hasOwn(found.pools, name) && ![found.pool, "shipped"].includes(name);
}

/**
 * Upload a pool, asking first if that would replace another of the same name.
 * @param {string} game @param {string} name @param {object} body
 */
async function uploadPool(game, name, body) {
  const address = path`/admin/pools/${game}/${name}`;
  try {
    return await api("PUT", address, body);
  } catch (problem) {
    const isForbidden = problem instanceof Refusal && problem.code === "forbidden";
    if (!(isForbidden && (await isReplaceable(game, name)))) throw problem;
  }
  const effect = "A pool of this name is loaded already. Replacing it loses its cards and ratios.";
  if (await askToConfirm(`Replace ${name}?`, effect, "Replace"))
    return api("PUT", address, { ...body, replace: true });
  throw inputError(`nothing was loaded; choose another name than ${name}`);
}

/** @param {GameOnOffer} game */
function openLoadDialog({ id, title }) {
  const name = h("input", { required: true, autofocus: true, autocapitalize: "none" });
  const cards = h("input", { required: true, type: "file", accept: ".csv,.tsv,.txt,.xlsx" });
  const ratios = h("input", { type: "file", accept: ".json" });
  const codePage = codePageMenu();
  const inputs = [
    field("Name", name),
    field("Cards", cards),
    field("Code page, if letters come out wrong", codePage),
    field("The lab's ratios.json, if you have it", ratios),
  ];
  formDialog(`A pool for ${title}`, inputs, "Load", async () => {
    const body = {
      file: await readAsBase64(cards.files?.[0]),
      code_page: codePage.value || null,
      ratios: await readRatios(ratios.files?.[0]),
    };
    const { broken_decks, code_page } = await uploadPool(id, name.value.trim(), body);
    const loaded = code_page ? `Loaded, with its text read as ${code_page}.` : "Loaded.";
    toast(`${loaded} As the default it would break ${pluralize(broken_decks, "saved deck")}.`);
  });
}

/** @param {GameOnOffer} game @param {string} name */
function poolItem({ id, pool, pools, built_in_pools }, name) {
  const address = path`/admin/pools/${id}/${name}`;
  const effect = "All new matches use it. Decks that it breaks are flagged, and kept.";
  return listItem(
    [name, name === pool && tag("default", true)],
    `Rules ${pools[name].slice(0, 12)}`,
    downloadButton("Download", path`/games/${id}/cards?pool=${name}`),
    name !== pool &&
      actionButton("Make default", name, () => api("POST", `${address}/default`), effect),
    ![pool, ...built_in_pools].includes(name) &&
      actionButton("Remove", name, () => api("DELETE", address), "Its matches still replay."),
  );
}

export async function poolsSection() {
  const games = (await listGames()).filter(({ pools }) => Object.keys(pools).length);
  return [
    note(
      "A loaded pool can be tried in the sandbox and in unrated challenges: see Options in the lobby.",
    ),
    games.map((game) =>
      panel(
        game.title,
        actionList(
          Object.keys(game.pools).map((name) => poolItem(game, name)),
          "",
        ),
        row(button("Load a pool", () => openLoadDialog(game), PRIMARY)),
      ),
    ),
  ];
}
