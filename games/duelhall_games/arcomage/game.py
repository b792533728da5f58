"""Arcomage's implementation of `Game`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import cast

from duelhall_games.arcomage.castles import Castles, Tavern
from duelhall_games.arcomage.constants import HAND_SIZE, STATS
from duelhall_games.arcomage.encoding import ArcomageEncoding
from duelhall_games.arcomage.evaluator import ArcomageEvaluator
from duelhall_games.arcomage.facts import facts
from duelhall_games.arcomage.features import ArcomageFeatures
from duelhall_games.arcomage.guide import guide
from duelhall_games.arcomage.invariants import broken_invariant, checksum
from duelhall_games.arcomage.numbers import ArcomageNumbers
from duelhall_games.arcomage.pool import COLUMNS, Pool, shipped_document
from duelhall_games.arcomage.position import check_view, read_position
from duelhall_games.arcomage.state import ArcomageState
from duelhall_games.chance import Chance
from duelhall_games.contract import Deck, Game, Options
from duelhall_games.encoding import Encoding
from duelhall_games.facts import Fact
from duelhall_games.features import Features
from duelhall_games.state import Evaluator, State
from duelhall_games.validation import look_up_cards
from duelhall_games.values import Json


class Arcomage(Game):
    """Arcomage under one pool of cards and taverns. The deck and the other hand are hidden."""

    id = "arcomage"
    title = "Arcomage"
    engine = 1
    card_columns = COLUMNS
    card_numbers = ArcomageNumbers()

    def __init__(self, rules: Json) -> None:
        super().__init__(rules)
        self.pool = Pool(rules)
        self._deck_checksum = checksum(look_up_cards(self.pool.deck, self.pool.cards))

    @classmethod
    def default_rules(cls) -> Json:
        return {**super().default_rules(), **shipped_document()}

    def guide(self) -> Json:
        return guide(self.rules["cards"], self.rules["taverns"])

    def option_choices(self) -> Mapping[str, Sequence[str]]:
        return {"tavern": tuple(self.pool.taverns)}

    def new_state(self, options: Options, decks: Sequence[Deck | None], chance: Chance) -> State:
        cards = look_up_cards(self.pool.deck, self.pool.cards)
        chance.shuffle(cards)
        hands = [cards[:HAND_SIZE], cards[HAND_SIZE : 2 * HAND_SIZE]]
        tavern = self._tavern(options)
        castles = Castles(tavern, tavern.start, tavern.start)
        state = ArcomageState(castles, hands, cards[2 * HAND_SIZE :])
        state.start_first_turn()
        return state

    def from_position(self, position: object, options: Options) -> State:
        return read_position(position, self.pool, self._tavern(options))

    def view(self, position: Json, seat: int | None, options: Options) -> Json:
        return {
            "players": [
                player if owner == seat else {stat: player[stat] for stat in STATS}
                for owner, player in enumerate(position["players"])
            ],
            "to_move": position["to_move"],
            "phase": position["phase"],
            "turn": position["turn"],
            "deck_size": len(position["deck"]),
            "discards": position["discards"],
        }

    def card_played(self, events: Sequence[Json]) -> str | None:
        return events[0]["card"] if events[0]["type"] == "play" else None

    def sample(self, view: Json, seen: Json | None, options: Options, chance: Chance) -> State:
        visible: Counter[str] = Counter(view["discards"])
        for player in view["players"]:
            visible.update(player.get("hand", ()))
        unseen = list((Counter(self.pool.deck) - visible).elements())
        chance.shuffle(unseen)
        players = [
            player
            if "hand" in player
            else {**player, "hand": [unseen.pop() for _ in range(HAND_SIZE)]}
            for player in view["players"]
        ]
        position = {**view, "players": players, "deck": unseen[: view["deck_size"]]}
        return self.from_position(position, options)

    def check_view(self, view: object, seen: object) -> None:
        check_view(view, self.pool)

    def samples(
        self, view: Json, seen: Json | None, options: Options, chance: Chance
    ) -> Iterator[State]:
        hidden = [seat for seat, player in enumerate(view["players"]) if "hand" not in player]
        state = cast(ArcomageState, self.sample(view, seen, options, chance))
        while True:
            yield state
            for seat in hidden:
                state = cast(ArcomageState, state.redeal(seat, chance))

    def diagram(self, position: Json) -> str:
        players = list(enumerate(position["players"]))
        lines = ["      " + "".join(f"  {stat}" for stat in STATS)]
        for seat, player in players:
            lines.append(
                f"seat {seat}" + "".join(f"  {player[stat]:{len(stat)}}" for stat in STATS)
            )
        lines += [f"seat {seat} holds {', '.join(player['hand'])}" for seat, player in players]
        return "\n".join(lines)

    def encoding(self, options: Options) -> Encoding:
        taverns = {tavern["id"]: tavern for tavern in self.rules["taverns"]}
        return ArcomageEncoding(self.rules["cards"], taverns[options["tavern"]])

    def features(self) -> Features:
        return ArcomageFeatures(list(self.pool.cards.values()))

    def broken_invariant(self, state: State) -> str | None:
        return broken_invariant(state, self._deck_checksum)  # type: ignore[arg-type]

    def evaluator(self) -> Evaluator:
        return ArcomageEvaluator()

    def facts(self) -> Mapping[str, Fact]:
        return facts(self.pool)

    def script(self) -> str:
        return files(__package__).joinpath("default.rules").read_text("utf-8")

    def _tavern(self, options: Options) -> Tavern:
        return self.pool.taverns[str(options["tavern"])]
