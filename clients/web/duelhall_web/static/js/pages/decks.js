// The Decks page: the user's decks, the editor, and the check of the open deck's legality.

import { api, path, Refusal } from "../api.js";
import { button, askToConfirm, dialog, field, form, PRIMARY } from "../controls.js";
import { DeckList } from "../decks/deck-list.js";
import { deckFromText, deckToText } from "../decks/text.js";
import { deckEditor } from "../decks/editor.js";
import { fill, h, icon, fillKeepingFocus, srOnly } from "../dom.js";
import { listGames, loadGame } from "../games.js";
import { ICONS } from "../icons.js";
import { openSandbox } from "../lobby/start-match.js";
import { poolField } from "../pool-field.js";
import { navigate } from "../router.js";
import { ensureAccount } from "../session.js";
import { withErrorToast, toast } from "../toast.js";
import { capitalize } from "../format.js";

/** @typedef {import("../decks/draft.js").Draft} Draft */

/** @type {Page} */
export async function decksPage() {
  const game = (await listGames()).find((each) => each.has_decks);
  if (!game) throw new Refusal({ code: "not_found", message: "no game here has decks" });
  await ensureAccount();
  const query = new URLSearchParams(location.search);
  const pool = query.get("pool") ?? "";
  const [loadedGame, ratios, { decks }] = await Promise.all([
    loadGame(game.pools[pool] ?? game.rules),
    api("GET", path`/games/${game.id}/ratios?pool=${pool}`),
    api("GET", path`/decks?game=${game.id}`),
  ]);
  const shape = /** @type {NonNullable<Guide["deck"]>} */ (loadedGame.guide.deck);
  const deckList = new DeckList(game.id, shape, decks);
  const { drafts } = deckList;
  let current =
    drafts.find((draft) => draft.saved?.id === query.get("deck")) ??
    drafts.find((draft) => draft.isChanged) ??
    deckList.inUse ??
    drafts[0] ??
    deckList.add("My deck", []);
  const show = (/** @type {Draft} */ draft) => (
    (current = draft),
    (name.value = current.name),
    draw()
  );
  /** @param {Deck} deck @returns {Promise<string[]>} */
  const fetchProblems = async (deck) =>
    (await api("POST", path`/games/${game.id}/check-deck`, { deck, pool })).problems;

  async function save() {
    const { problems, selected } = await deckList.save(current);
    const illegal = selected
      ? "Saved, but this is the deck in use and it cannot be played. Mend it, or use another."
      : "Saved, though it cannot be played yet.";
    toast(problems.length ? illegal : "Saved.");
    show(current);
  }

  async function use() {
    const draft = current;
    const [problem] = await fetchProblems(draft.cards);
    if (problem) return toast(`${draft.name} cannot be used in matches yet: ${problem}.`);
    await deckList.use(draft).finally(() => show(current));
  }

  async function remove() {
    const draft = current;
    const after = draft === deckList.inUse ? " Your matches will use the built-in deck." : "";
    const warning = `${draft.name} cannot be brought back.${after}`;
    if (!(await askToConfirm("Delete this deck?", warning, "Delete"))) return;
    await deckList.remove(draft);
    show(drafts[0] ?? deckList.add("My deck", []));
  }

  function openTextDialog() {
    const text = h(
      "textarea",
      { rows: 7, spellcheck: "false" },
      deckToText(current.name, current.cards),
    );
    async function load() {
      const cards = deckFromText(text.value);
      await fetchProblems(cards); // Refuses what is too large even for a draft.
      current.load(cards);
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

  const addRandomDeck = async () =>
    show(
      deckList.add(
        "Random deck",
        (await api("GET", path`/games/${game.id}/random-deck?pool=${pool}`)).cards,
      ),
    );

  const complete = async () => {
    const draft = current;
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
    value: current.name,
    oninput: () => ((current.name = name.value), drawList()),
  });
  const legality = h("div", { class: "legality", role: "status" });
  const moreProblems = h("ul", { class: "problems" });
  const useButton = button("", use);
  const editor = deckEditor(loadedGame, ratios, () => current, draw);

  const inUse = h("p", { class: "muted in-use" });

  function inUseText() {
    const draft = deckList.inUse;
    if (!draft?.saved) return "None of your decks is in use, so matches use the built-in deck.";
    const { name, problems } = draft.saved;
    if (problems.length) return `${name} is in use, but cannot be played as it is saved.`;
    return `Matches use ${name}${draft.isChanged ? " as it was saved, without your changes" : ""}.`;
  }

  function drawList() {
    deckList.storeEdits();
    fill(inUse, inUseText());
    const isInUse = current === deckList.inUse;
    const label = !isInUse ? "Use in matches" : current.isChanged ? "Save and use" : "In use";
    if (useButton.textContent !== label) fill(useButton, label);
    useButton.disabled = isInUse && !current.isChanged;
    fillKeepingFocus(
      list,
      drafts.map((draft, index) =>
        button(
          [
            !!draft.saved?.selected && [icon(ICONS.check), srOnly("in use:")],
            !!draft.saved?.problems.length && [icon(ICONS.warning), srOnly("illegal:")],
            h("span", null, draft.name || "Unnamed"),
            draft.isChanged && h("small", null, "unsaved"),
          ],
          () => show(draft),
          { "aria-pressed": draft === current, "data-key": `deck ${index}` },
        ),
      ),
    );
  }

  /** Ask the server whether the open deck is legal, and show the answer if it is still current. */
  const checkDeck = withErrorToast(async () => {
    const checkedCards = JSON.stringify(current.cards);
    const problems = await fetchProblems(current.cards);
    if (checkedCards !== JSON.stringify(current.cards)) return;
    legality.className = problems.length ? "legality bad" : "legality good";
    const [first, ...others] = problems.map(capitalize);
    fill(
      legality,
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
    editor.draw();
    checkDeck();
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
        capitalize(shape.text),
        ratios.games > 0 &&
          ` A card's percentage is how often decks with it won, in ${ratios.games.toLocaleString()} games between bots.`,
      ),
      h(
        "div",
        { class: "fields" },
        poolField(game, pool, (name) => navigate(path`/decks?pool=${name}`)),
      ),
    ),
    h(
      "div",
      { class: "editor" },
      editor.collection,
      h(
        "section",
        { class: "panel stack", "aria-label": "Deck" },
        list,
        inUse,
        h(
          "div",
          { class: "row" },
          button("New", () => show(deckList.add("My deck", []))),
          button("Random", addRandomDeck),
          button("Complete this deck", complete),
          button("Copy", () =>
            show(deckList.add(`${current.name.slice(0, 50)} copy`, current.cards)),
          ),
          button("Import or export", openTextDialog),
          button("Delete", remove),
        ),
        h(
          "div",
          { class: "row divided deck-actions" },
          field("Deck name", name),
          button("Save", save, PRIMARY),
          useButton,
          game.has_sandbox &&
            button("Try it", () => openSandbox({ game: game.id, deck: current.cards, pool })),
        ),
        legality,
        editor.stacks,
        moreProblems,
      ),
    ),
  );
  return { title: "Decks", body };
}
