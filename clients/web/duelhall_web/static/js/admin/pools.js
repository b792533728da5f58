import { api, path, Refusal } from "../api.js";
import { button, field, PRIMARY } from "../controls.js";
import { h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { listGames } from "../games.js";
import { note, panel, row, tag } from "../layout.js";
import { toast } from "../toast.js";
import { counted } from "../words.js";
import { act, formDialog, item, list } from "./acts.js";

/** @template T @param {HTMLInputElement} input @param {(text: string) => T} read */
async function contentOf(input, read) {
  const file = input.files?.[0];
  try {
    return file && read(new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()));
  } catch {
    throw new Refusal({
      code: "bad_message",
      message: `the file ${file?.name} is not UTF-8 CSV or the lab's JSON`,
    });
  }
}

/** @param {GameOnOffer} game */
function load({ id, title }) {
  const name = h("input", { required: true, autofocus: true, autocapitalize: "none" });
  const cards = h("input", { required: true, type: "file", accept: ".csv,.tsv,.txt" });
  const ratios = h("input", { type: "file", accept: ".json" });
  const inputs = [
    field("Name", name),
    field("Cards", cards),
    field("The lab's ratios.json, if you have it", ratios),
  ];
  formDialog(`A pool for ${title}`, inputs, "Load", async () => {
    const body = {
      cards: await contentOf(cards, String),
      ratios: await contentOf(ratios, JSON.parse),
    };
    const { broken_decks } = await api("PUT", path`/admin/pools/${id}/${name.value.trim()}`, body);
    toast(`Loaded. As the default it would break ${counted(broken_decks, "saved deck")}.`);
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
