import { api, path, Refusal } from "../api.js";
import { button, confirmed, dialog, field, form, PRIMARY } from "../controls.js";
import { DeckList } from "../decks/deck-list.js";
import { deckFromText, deckToText } from "../decks/text.js";
import { workbench } from "../decks/workbench.js";
import { fill, h, icon, refill, spoken } from "../dom.js";
import { listGames, loadGame } from "../games.js";
import { ICONS } from "../icons.js";
import { sandbox } from "../lobby/seeking.js";
import { poolField } from "../pools.js";
import { go } from "../router.js";
import { ensureAccount } from "../session.js";
import { attempt, toast } from "../toast.js";
import { capital } from "../words.js";

/** @typedef {import("../decks/draft.js").Draft} Draft */

/** @type {Page} */
export async function decksPage() {
  const game = (await listGames()).find((each) => each.has_decks);
  if (!game) throw new Refusal({ code: "not_found", message: "no game here has decks" });
  await ensureAccount();
  const query = new URLSearchParams(location.search);
  const pool = query.get("pool") ?? "";
  const [parts, ratios, { decks }] = await Promise.all([
    loadGame(game.pools[pool] ?? game.rules),
    api("GET", path`/games/${game.id}/ratios?pool=${pool}`),
    api("GET", path`/decks?game=${game.id}`),
  ]);
  const shape = /** @type {NonNullable<Guide["deck"]>} */ (parts.guide.deck);
  const own = new DeckList(game.id, shape, decks);
  const { drafts } = own;
  let open =
    drafts.find((draft) => draft.saved?.id === query.get("deck")) ??
    drafts.find((draft) => draft.isChanged) ??
    own.inUse ??
    drafts[0] ??
    own.add("My deck", []);
  const show = (/** @type {Draft} */ draft) => ((open = draft), (name.value = open.name), draw());
  /** @param {Deck} deck @returns {Promise<string[]>} */
  const problemsOf = async (deck) =>
    (await api("POST", path`/games/${game.id}/check-deck`, { deck, pool })).problems;

  async function save() {
    const { problems, selected } = await own.save(open);
    const illegal = selected
      ? "Saved, but this is the deck in use and it cannot be played. Mend it, or use another."
      : "Saved, though it cannot be played yet.";
    toast(problems.length ? illegal : "Saved.");
    show(open);
  }

  async function use() {
    const draft = open;
    const [problem] = await problemsOf(draft.cards);
    if (problem) return toast(`${draft.name} cannot be used in matches yet: ${problem}.`);
    await own.use(draft).finally(() => show(open));
  }

  async function remove() {
    const draft = open;
    const after = draft === own.inUse ? " Your matches will use the built-in deck." : "";
    const warning = `${draft.name} cannot be brought back.${after}`;
    if (!(await confirmed("Delete this deck?", warning, "Delete"))) return;
    await own.remove(draft);
    show(drafts[0] ?? own.add("My deck", []));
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
      own.add(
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

  const inUse = h("p", { class: "muted in-use" });

  function inUseText() {
    const draft = own.inUse;
    if (!draft?.saved) return "None of your decks is in use, so matches use the built-in deck.";
    const { name, problems } = draft.saved;
    if (problems.length) return `${name} is in use, but cannot be played as it is saved.`;
    return `Matches use ${name}${draft.isChanged ? " as it was saved, without your changes" : ""}.`;
  }

  function drawList() {
    own.keep();
    fill(inUse, inUseText());
    const isInUse = open === own.inUse;
    const label = !isInUse ? "Use in matches" : open.isChanged ? "Save and use" : "In use";
    if (useButton.textContent !== label) fill(useButton, label);
    useButton.disabled = isInUse && !open.isChanged;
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
        inUse,
        h(
          "div",
          { class: "row" },
          button("New", () => show(own.add("My deck", []))),
          button("Random", drawRandom),
          button("Complete this deck", complete),
          button("Copy", () => show(own.add(`${open.name.slice(0, 50)} copy`, open.cards))),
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
