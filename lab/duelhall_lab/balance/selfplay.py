"""Bots play themselves, and the games are tallied."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from duelhall_games import Deck, FastChance, Game, Json, Ratios, State
from duelhall_lab.balance.tally import Record, Tally
from duelhall_lab.work.crew import Crew
from duelhall_lab.work.ground import Ground, Player, described, lots, play, seed_for
from duelhall_lab.work.notebook import Notebook, Work
from duelhall_protocol import DuelhallError

LOT = 100

BATCH = 2000
"""Synergy decks are drawn from the ratios as they stood at the last multiple of so many games."""

_MOST_POINTS = 200


class Terms(NamedTuple):
    ground: Ground
    bots: list[Player]
    """Each plays itself. The first one's tables are the report's, and draw the synergy decks."""

    seed: int
    power: float | None = None
    """That of synergy decks. None is random decks."""

    def described(self) -> Json:
        bots = [described(bot) for bot in self.bots]
        return self.ground.described() | {"bots": bots, "seed": self.seed, "power": self.power}


class Balance(Work, frozen=True):
    FILES: ClassVar = (
        "report.html",
        "cards.csv",
        "pairs.csv",
        "against.csv",
        "pool.csv",
        "ratios.json",
    )

    rules: Json
    tallies: list[Tally]
    """By bot."""

    timeline: dict[int, list[float]] = {}  # noqa: RUF012
    """Each card's moving average, by the number of games."""

    guide: Ratios | None = None

    @classmethod
    def empty(cls, game: Game, bots: int) -> "Balance":
        return cls(rules=game.rules, tallies=[Tally.of(len(card_ids(game)))] * bots)

    def then(self, tallies: list[Tally]) -> "Balance":
        joined = [old.then(new) for old, new in zip(self.tallies, tallies, strict=True)]
        done, step = joined[0].played, LOT
        while done > step * _MOST_POINTS:
            step *= 2
        timeline = {games: point for games, point in self.timeline.items() if games % step == 0}
        timeline[done] = joined[0].averages().diagonal().round(4).tolist()
        return self.model_copy(update={"done": done, "tallies": joined, "timeline": timeline})


class Dealt:
    """Watches a game with one deck for both, for the cards that each seat has drawn."""

    def __init__(self) -> None:
        self._drawn: tuple[set[object], set[object]] = (set(), set())

    def __call__(self, state: State) -> None:
        for drawn, hand in zip(self._drawn, state.hands, strict=True):  # type: ignore[attr-defined]
            drawn.update(hand)

    def cards(self) -> list[list[int]]:
        return [sorted(card.number for card in drawn) for drawn in self._drawn]  # type: ignore[attr-defined]


def card_ids(game: Game) -> list[str]:
    if not game.card_columns or not (game.decks or game.id == "arcomage"):
        raise DuelhallError(f"{game.title} has no cards to balance; try token-battle or arcomage")
    return [card["id"] for card in game.rules["cards"]]


def in_decks(decks: list[Deck | None], places: dict[str, int]) -> list[list[int]]:
    return [[places[card] for stack in deck or () for card in stack] for deck in decks]


def run_balance(
    terms: Terms, games: int, out: Path, crew: Crew, tell: Callable[[str], None]
) -> Notebook[Balance]:
    game = terms.ground.game
    start = Balance.empty(game, len(terms.bots))
    if terms.power is not None and not game.decks:
        raise DuelhallError(f"players bring no decks to {game.title}")
    for bot in terms.bots:
        terms.ground.check(bot)
    with Notebook(out, "balance", terms.described(), start, games, tell) as notebook:
        for batch in lots(notebook.work.done, games, games if terms.power is None else BATCH):
            work = notebook.work
            if terms.power is not None and batch.start % BATCH == 0:
                guide = work.tallies[0].ratios(game.rules_hash, card_ids(game), moving=True)
                work = work.model_copy(update={"guide": guide})
            jobs = (
                partial(_play_lot, terms, work.guide, lot)
                for lot in lots(batch.start, batch.stop, LOT)
            )
            for tallies in crew.run(jobs):
                notebook.note(work := work.then(tallies))
    return notebook


def _play_lot(terms: Terms, guide: Ratios | None, numbers: range) -> list[Tally]:
    size = len(card_ids(terms.ground.game))
    return [Tally.of(size, _records(terms, bot, guide, numbers)) for bot in terms.bots]


def _records(terms: Terms, bot: Player, guide: Ratios | None, numbers: range) -> Iterator[Record]:
    ground, rules = terms.ground, terms.ground.game.decks
    places = {card: place for place, card in enumerate(card_ids(ground.game))}
    for number in numbers:
        luck = seed_for(terms.seed, "decks", number)
        decks: list[Deck | None]
        if rules and guide:
            chance = FastChance(luck)
            decks = [rules.generate(guide, chance, power=terms.power) for _ in range(2)]
        else:
            decks = ground.random_decks(luck)
        dealt = None if rules else Dealt()
        bout = play(ground, [bot, bot], decks, seed_for(terms.seed, number), dealt)
        yield Record(dealt.cards() if dealt else in_decks(decks, places), bout.result, bout.turns)
