import { api, path, Refusal } from "../api.js";
import { button, confirmed, field, PRIMARY } from "../controls.js";
import { h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { listGames } from "../games.js";
import { note, panel, row, tag } from "../layout.js";
import { toast } from "../toast.js";
import { counted } from "../words.js";
import { act, formDialog, item, list } from "./acts.js";
import { codePageMenu } from "./code-pages.js";

const MOST_BYTES = 256 * 1024;

/** @param {string} message */
const refusal = (message) => new Refusal({ code: "bad_message", message });

/** A pool's file in base64, for the server to read. @param {File | undefined} file */
async function encoded(file) {
  if (!file) throw refusal("choose a file of cards");
  if (file.size > MOST_BYTES) throw refusal(`the limit on a pool is ${MOST_BYTES} bytes`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {File | undefined} file */
async function ratiosIn(file) {
  try {
    return file && JSON.parse(await file.text());
  } catch {
    throw refusal(`the file ${file?.name} is not the lab's ratios.json`);
  }
}

/** Asks the server, as another operator may have loaded it just now. @param {string} game @param {string} name */
async function isReplaceable(game, name) {
  /** @type {{games: GameOnOffer[]}} */
  const { games } = await api("GET", "/games");
  const found = games.find(({ id }) => id === game);
  return found && Object.hasOwn(found.pools, name) && ![found.pool, "shipped"].includes(name);
}

/** Asks before it replaces another pool. @param {string} game @param {string} name @param {object} body */
async function store(game, name, body) {
  const address = path`/admin/pools/${game}/${name}`;
  try {
    return await api("PUT", address, body);
  } catch (problem) {
    const isForbidden = problem instanceof Refusal && problem.code === "forbidden";
    if (!(isForbidden && (await isReplaceable(game, name)))) throw problem;
  }
  const effect = "A pool of this name is loaded already. Replacing it loses its cards and ratios.";
  if (await confirmed(`Replace ${name}?`, effect, "Replace"))
    return api("PUT", address, { ...body, replace: true });
  throw refusal(`nothing was loaded; choose another name than ${name}`);
}

/** @param {GameOnOffer} game */
function load({ id, title }) {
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
      file: await encoded(cards.files?.[0]),
      code_page: codePage.value || null,
      ratios: await ratiosIn(ratios.files?.[0]),
    };
    const { broken_decks, code_page } = await store(id, name.value.trim(), body);
    const loaded = code_page ? `Loaded, with its text read as ${code_page}.` : "Loaded.";
    toast(`${loaded} As the default it would break ${counted(broken_decks, "saved deck")}.`);
  });
}

/** @param {GameOnOffer} game @param {string} name */
function poolItem({ id, pool, pools }, name) {
  const address = path`/admin/pools/${id}/${name}`;
  const effect = "All new matches use it. Decks that it breaks are flagged, and kept.";
  return item(
    [name, name === pool && tag("default", true)],
    `Rules ${pools[name].slice(0, 12)}`,
    downloadButton("Download", path`/games/${id}/cards?pool=${name}`),
    name !== pool && act("Make default", name, () => api("POST", `${address}/default`), effect),
    ![pool, "shipped"].includes(name) &&
      act("Remove", name, () => api("DELETE", address), "Its matches still replay."),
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
        list(
          Object.keys(game.pools).map((name) => poolItem(game, name)),
          "",
        ),
        row(button("Load a pool", () => load(game), PRIMARY)),
      ),
    ),
  ];
}
