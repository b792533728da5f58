import { api, path, Refusal } from "../api.js";
import { button, confirmed, dialog, field, form, PRIMARY } from "../controls.js";
import { Draft } from "../decks/draft.js";
import { deckFromText, deckToText } from "../decks/text.js";
import { workbench } from "../decks/workbench.js";
import { fill, h, icon, refill, spoken } from "../dom.js";
import { listGames, loadGame } from "../games.js";
import { ICONS } from "../icons.js";
import { sandbox } from "../lobby/seeking.js";
import { poolField } from "../pools.js";
import { go } from "../router.js";
import { ensureAccount } from "../session.js";
import { recall } from "../storage.js";
import { attempt, toast } from "../toast.js";
import { capital } from "../words.js";

/** Unsaved work outlasts a visit to another page. @type {{token: unknown, drafts: Draft[]}} */
const kept = { token: null, drafts: [] };
addEventListener(
  "beforeunload",
  (event) => kept.drafts.some((draft) => draft.isChanged) && event.preventDefault(),
);

/** @type {Page} */
export async function decksPage() {
  const game = (await listGames()).find((each) => each.has_decks);
  if (!game) throw new Refusal({ code: "not_found", message: "no game here has decks" });
  await ensureAccount();
  const pool = new URLSearchParams(location.search).get("pool") ?? "";
  const [parts, ratios, { decks }] = await Promise.all([
    loadGame(game.pools[pool] ?? game.rules),
    api("GET", path`/games/${game.id}/ratios?pool=${pool}`),
    api("GET", path`/decks?game=${game.id}`),
  ]);
  const shape = /** @type {NonNullable<Guide["deck"]>} */ (parts.guide.deck);
  const unsaved =
    kept.token === recall("token") ? kept.drafts.filter((draft) => draft.isChanged) : [];
  /** @type {Draft[]} */
  const drafts = decks.map((/** @type {SavedDeck} */ saved) =>
    Object.assign(
      unsaved.find((draft) => draft.saved?.id === saved.id) ??
        new Draft(shape, saved.name, saved.cards, saved),
      { saved },
    ),
  );
  drafts.push(...unsaved.filter((draft) => !draft.saved));
  Object.assign(kept, { token: recall("token"), drafts });

  /** @param {string} wanted @param {Deck} cards */
  function begin(wanted, cards) {
    let name = wanted;
    for (let number = 2; drafts.some((draft) => draft.name === name); number++)
      name = `${wanted} ${number}`;
    drafts.push(new Draft(shape, name, cards, null));
    return drafts[drafts.length - 1];
  }
  let open = drafts.find((draft) => draft.saved?.selected) ?? drafts[0] ?? begin("My deck", []);
  const show = (/** @type {Draft} */ draft) => ((open = draft), (name.value = open.name), draw());
  /** @param {Deck} deck @returns {Promise<string[]>} */
  const problemsOf = async (deck) =>
    (await api("POST", path`/games/${game.id}/check-deck`, { deck, pool })).problems;

  async function save() {
    const draft = open;
    const sent = { name: draft.name, cards: draft.cards };
    /** @type {SavedDeck} */
    const saved = await (draft.saved
      ? api("PATCH", path`/decks/${draft.saved.id}`, sent)
      : api("POST", "/decks", { ...sent, game: game?.id }));
    draft.saved = saved;
    if (draft.name === sent.name) draft.name = saved.name;
    toast(saved.problems.length ? "Saved, though it cannot be played yet." : "Saved.");
    show(open);
    return saved;
  }

  async function use() {
    const { id } = !open.isChanged && open.saved ? open.saved : await save();
    await api("PATCH", path`/decks/${id}`, { selected: true });
    for (const { saved } of drafts) if (saved) saved.selected = saved.id === id;
    draw();
  }

  async function remove() {
    const draft = open;
    if (!(await confirmed("Delete this deck?", `${draft.name} cannot be brought back.`, "Delete")))
      return;
    if (draft.saved) await api("DELETE", path`/decks/${draft.saved.id}`);
    drafts.splice(drafts.indexOf(draft), 1);
    show(drafts[0] ?? begin("My deck", []));
  }

  function asText() {
    const text = h("textarea", { rows: 7, spellcheck: "false" }, deckToText(open.name, open.cards));
    async function load() {
      const cards = deckFromText(text.value);
      await problemsOf(cards); // Refuses what is too large even for a draft.
      open.load(cards);
      box.close();
      draw();
    }
    const about = h(
      "p",
      { class: "muted" },
      "Copy this to export the deck, or paste another over it. Each line is a stack, top card first, and - is an empty one.",
    );
    const box = dialog(
      "Import or export",
      about,
      form(field("The deck as text", text), "Import", load),
    );
  }

  const drawRandom = async () =>
    show(
      begin(
        "Random deck",
        (await api("GET", path`/games/${game.id}/random-deck?pool=${pool}`)).cards,
      ),
    );

  const complete = async () => {
    const draft = open;
    const { cards } = await api("POST", path`/games/${game.id}/complete-deck`, {
      cards: draft.cards,
      pool,
    });
    if (JSON.stringify(cards) === JSON.stringify(draft.cards))
      toast("No card was added. Try again, or take some out.");
    draft.load(cards);
    draw();
  };

  const list = h("div", { class: "row deck-list", role: "group", "aria-label": "Your decks" });
  const name = h("input", {
    maxlength: 64,
    value: open.name,
    oninput: () => ((open.name = name.value), drawList()),
  });
  const verdict = h("div", { class: "verdict", role: "status" });
  const moreProblems = h("ul", { class: "problems" });
  const useButton = button("", use);
  const bench = workbench(parts, ratios, () => open, draw);

  function drawList() {
    refill(
      list,
      drafts.map((draft, index) =>
        button(
          [
            !!draft.saved?.selected && [icon(ICONS.check), spoken("in use:")],
            !!draft.saved?.problems.length && [icon(ICONS.warning), spoken("illegal:")],
            h("span", null, draft.name || "Unnamed"),
            draft.isChanged && h("small", null, "unsaved"),
          ],
          () => show(draft),
          { "aria-pressed": draft === open, "data-key": `deck ${index}` },
        ),
      ),
    );
  }

  const judge = attempt(async () => {
    const asked = JSON.stringify(open.cards);
    const problems = await problemsOf(open.cards);
    if (asked !== JSON.stringify(open.cards)) return;
    verdict.className = problems.length ? "verdict bad" : "verdict good";
    const [first, ...others] = problems.map(capital);
    fill(
      verdict,
      first
        ? [
            h("b", null, icon(ICONS.warning), " Cannot be played yet. "),
            first,
            others.length > 0 && ` (and ${others.length} more, below)`,
          ]
        : h("b", null, icon(ICONS.check), " A legal deck"),
    );
    fill(
      moreProblems,
      others.map((problem) => h("li", null, problem)),
    );
  });

  function draw() {
    drawList();
    bench.draw();
    fill(useButton, open.saved?.selected ? "In use" : "Use in matches").disabled =
      !!open.saved?.selected;
    judge();
  }
  draw();

  const body = h(
    "div",
    { class: "page wide stack" },
    h(
      "div",
      null,
      h("h1", null, `${game.title} decks`),
      h(
        "p",
        { class: "muted" },
        capital(shape.text),
        ratios.games > 0 &&
          ` A card's percentage is how often decks with it won, in ${ratios.games.toLocaleString()} games between bots.`,
      ),
      h(
        "div",
        { class: "fields" },
        poolField(game, pool, (name) => go(path`/decks?pool=${name}`)),
      ),
    ),
    h(
      "div",
      { class: "editor" },
      bench.collection,
      h(
        "section",
        { class: "panel stack", "aria-label": "Deck" },
        list,
        h(
          "div",
          { class: "row" },
          button("New", () => show(begin("My deck", []))),
          button("Random", drawRandom),
          button("Complete this deck", complete),
          button("Copy", () => show(begin(`${open.name.slice(0, 50)} copy`, open.cards))),
          button("Import or export", asText),
          button("Delete", remove),
        ),
        h(
          "div",
          { class: "row ruled naming" },
          field("Deck name", name),
          button("Save", save, PRIMARY),
          useButton,
          game.has_sandbox &&
            button("Try it", () => sandbox({ game: game.id, deck: open.cards, pool })),
        ),
        verdict,
        bench.stacks,
        moreProblems,
      ),
    ),
  );
  return { title: "Decks", body };
}
