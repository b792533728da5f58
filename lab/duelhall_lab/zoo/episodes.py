"""Deals and plays the games of an environment, by numbered actions, without PettingZoo."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, SupportsIndex

from duelhall_games import Deck, FastChance, Game, GameError, Options, load_game
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.zoo.policy_turn import Observation, PolicyTurn, encoding_of
from duelhall_protocol.scoring import points_by_rank


class Episodes:
    """One game after another, all with the same options and number of seats.

    A move that waits for others stays in the match's `Play`, and so is in no observation.
    """

    def __init__(
        self,
        game: str | Game,
        options: Options | None,
        seats: int | None,
        decks: Sequence[Deck | None] | None,
    ) -> None:
        self.game = load_game(game) if isinstance(game, str) else game
        self._options = self.game.options(options)
        if seats is None:
            seats = self.game.seat_counts()[0] if decks is None else len(decks)
        self.game.check_seats(seats)
        self.seats = seats
        self._decks = [None] * seats if decks is None else list(decks)
        self._check_decks()
        self.encoding = encoding_of(self.game, self._options, seats)
        self._rng = Random()

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the deal and the moves in place of the game, as compiled classes do not pickle."""
        state = dict(vars(self))
        del state["encoding"]
        state["game"] = type(self.game), self.game.rules
        if match := state.pop("match", None):
            begun = {seat: turn.actions_taken for seat, turn in state.pop("_turns").items()}
            moves = list(zip(match.moves, match.seats, strict=True))
            state["_played"] = match.decks, match.current.secret, moves, begun
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        game_class, rules = state.pop("game")
        played = state.pop("_played", None)
        vars(self).update(state, game=game_class(rules))
        self.encoding = encoding_of(self.game, self._options, self.seats)
        if played:
            decks, secret, moves, begun = played
            match = LocalMatch(self.game, self._options, decks, secret)
            for move, seat in moves:
                match.play(move, seat)
            self.start(match)
            for seat, actions in begun.items():
                self._turns[seat].actions_taken = actions

    def deal(self, seed: int | None) -> LocalMatch:
        """Return a new game. Without a seed, the last seed's series goes on."""
        if seed is not None:
            self._rng.seed(int(seed))
        rules, chance = self.game.decks, FastChance(self._rng.getrandbits(64))
        decks = [deck or (rules.random(chance) if rules else None) for deck in self._decks]
        return LocalMatch(self.game, self._options, decks, self._rng.randbytes(32))

    def start(self, match: LocalMatch) -> None:
        self.match = match
        self._begin_step()

    @property
    def movers(self) -> list[int]:
        """The seats whose action is awaited, lowest first."""
        return list(self._turns)

    def observe(self, seat: int) -> Observation:
        """Return a seat's observation. Unless its action is awaited, its mask allows none."""
        return (self._turns.get(seat) or self._turn_of(seat, [])).observation()

    def act(self, seat: int, action: SupportsIndex) -> None:
        """Take a mover's action. An illegal one raises `IllegalMove`, and changes nothing."""
        if (move := self._turns[seat].take(action)) is not None:
            self.match.play(move, seat)
            self._end_turn(seat)

    def act_together(self, actions: Mapping[int, SupportsIndex]) -> list[int]:
        """Take movers' actions. Return the seats that resign because their masks forbid theirs.

        Raises `IllegalMove`, and changes nothing, if any of them is no action at all.
        """
        forbidden = [seat for seat in actions if not self._turns[seat].allows(actions[seat])]
        for seat in forbidden:
            if not self.match.current.result:
                self.match.leave(seat, "resignation")
                self._end_turn(seat)
        for seat, action in actions.items():
            if seat not in forbidden and not self.match.current.result:
                self.act(seat, action)
        return forbidden

    def outcomes(self) -> dict[int, tuple[float, dict[str, Any]]]:
        """Return the reward and the info of each seat whose game is over."""
        play = self.match.current
        reasons = {each.seat: each.reason for each in play.out}
        if result := play.result:
            reasons = dict.fromkeys(range(self.seats), result.reason)
        ranks = play.ranks if reasons else []
        return {
            seat: (2 * points_by_rank(seat, ranks) - 1, {"reason": reason, "rank": ranks[seat]})
            for seat, reason in reasons.items()
        }

    def _check_decks(self) -> None:
        if len(self._decks) != self.seats:
            raise GameError(f"`decks` needs one entry for each of the {self.seats} seats")
        for deck in self._decks:
            if deck is not None:
                if not self.game.decks:
                    raise GameError(f"players bring no deck to {self.game.id}")
                self.game.decks.check(deck)

    def _end_turn(self, seat: int) -> None:
        del self._turns[seat]
        if not self._turns or self.match.current.result:
            self._begin_step()

    def _begin_step(self) -> None:
        play = self.match.current
        self._turns = {
            seat: self._turn_of(seat, play.state.legal_for(seat)) for seat in play.movers
        }

    def _turn_of(self, seat: int, legal: list[str]) -> PolicyTurn:
        play = self.match.current
        return PolicyTurn(self.encoding, play.view(seat), play.seen, seat, legal)
