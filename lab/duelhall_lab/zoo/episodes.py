"""Deals and plays the games of an environment, by numbered actions, without PettingZoo."""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from random import Random
from typing import Any, SupportsIndex, TypeAlias

from duelhall_games import BadOptions, BadReplay, Deck, FastChance, Game, GameError, Options, Replay
from duelhall_games.encoding import seats_from
from duelhall_lab.play.bots import Source
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.play.policy_turn import Observation, PolicyTurn, encoding_of
from duelhall_lab.zoo.opponents import Opponents
from duelhall_lab.zoo.replay_starts import checked_replay, match_at
from duelhall_protocol.scoring import points_by_rank

Seed: TypeAlias = int | bytes | str | None
"""A number that begins a series of deals, or a replay's seed, as bytes or in hexadecimal."""

_MAX_DEALS_WITHOUT_A_TURN = 100


class Episodes:
    """One game after another, all with the same options and number of seats.

    Each seat has an agent. With an `opponent` only one has: `seat`, or else one that is drawn for
    each game. A move that waits for others stays in the match's `Play`, and so is in no
    observation.
    """

    def __init__(
        self,
        game: Game,
        options: Options | None,
        seats: int | None,
        decks: Sequence[Deck | None] | None,
        opponent: Source | Sequence[Source] | None,
        seat: int | None,
        nodes: int,
    ) -> None:
        self.game = game
        self._options = game.options(options)
        if seats is None:
            seats = game.seat_counts()[0] if decks is None else len(decks)
        game.check_seats(seats)
        self.seats = seats
        self._decks = [None] * seats if decks is None else list(decks)
        self._check_decks()
        self.encoding = encoding_of(game, self._options, seats)
        if seat is not None and opponent is None:
            raise BadOptions("`seat` needs an `opponent`, as otherwise every seat has an agent")
        if seat not in (None, *range(seats)):
            raise BadOptions(f"`seat` must be from 0 to {seats - 1}, not {seat!r}")
        self._fixed_seat = seat
        self._opponents = None if opponent is None else Opponents(game, seats, opponent, nodes)
        self.agent_seats = [seat or 0] if self._opponents else list(range(seats))
        """The seat of each agent in the current game."""
        self.agents = [f"player_{number}" for number in range(len(self.agent_seats))]
        self._origin: Replay | None = None
        """The replay that the current game began from."""
        self._rng = Random()

    def __getstate__(self) -> dict[str, Any]:
        """Pickle a replay in place of the game, as compiled classes do not pickle."""
        state = dict(vars(self))
        del state["encoding"]
        state["game"] = type(self.game), self.game.rules
        if state.pop("match", None):
            begun = {seat: turn.actions_taken for seat, turn in state.pop("_turns").items()}
            state["_played"] = self.replay(), begun
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        game_class, rules = state.pop("game")
        played = state.pop("_played", None)
        vars(self).update(state, game=game_class(rules))
        self.encoding = encoding_of(self.game, self._options, self.seats)
        if self._opponents:
            self._opponents.load(self.game)
        if played:
            replay, begun = played
            self.match = match_at(self.game, replay)
            if self._opponents:
                self._opponents.join(self.match, self._names(), self.agent_seats[0])
            self._turns = {seat: self._mover_turn(seat) for seat in begun}
            for seat, actions in begun.items():
                self._turns[seat].actions_taken = actions

    def reset(self, seed: Seed, options: Mapping[str, Any] | None) -> None:
        """Begin a game: that of `options["replay"]` at `options["turn"]`, or else a new deal.

        Without a seed, the last seed's series goes on.
        """
        secret = _secret_of(seed) if isinstance(seed, bytes | str) else None
        if seed is not None:
            self._rng.seed(int(seed) if secret is None else secret)
        if options and "replay" in options:
            self._start_from(options["replay"], options.get("turn", 0))
        else:
            self._start(self._deal(secret))
        # An opponent may win or resign before the agent's first turn, which leaves it no episode.
        for _ in range(_MAX_DEALS_WITHOUT_A_TURN if secret is None and not self._origin else 0):
            if not self._turns:
                self._start(self._deal(None))
        if not self._turns:
            raise GameError("the game is over before the agent's first turn")

    def replay(self) -> Replay:
        """Return the game so far."""
        replay, origin = self.match.replay(self._names(), {}), self._origin
        return replace(replay, start=origin.start, seen=origin.seen) if origin else replay

    def close(self) -> None:
        if self._opponents:
            self._opponents.close()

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

    def _deal(self, secret: bytes | None) -> LocalMatch:
        rules, chance = self.game.decks, FastChance(self._rng.getrandbits(64))
        decks = [deck or (rules.random(chance) if rules else None) for deck in self._decks]
        return LocalMatch(self.game, self._options, decks, secret or self._rng.randbytes(32))

    def _start_from(self, given: Replay | str, turn: int) -> None:
        if not isinstance(given, Replay | str | PathLike):
            raise BadOptions(f"`replay` is a `Replay` or a file's path, not {type(given).__name__}")
        if not isinstance(turn, SupportsIndex):
            raise BadOptions(f"`turn` is a whole number, not {turn!r}")
        replay = checked_replay(given, self.game, self._options, self.seats)
        match = match_at(self.game, replay, turn)
        if match.current.turn != turn or match.current.result:
            raise BadReplay(f"the replay has no turn {turn!r} at which a move is awaited")
        self._start(match, replay)

    def _start(self, match: LocalMatch, origin: Replay | None = None) -> None:
        self.match, self._origin = match, origin
        if self._opponents:
            if self._fixed_seat is None:
                seat = match.current.movers[0] if origin else self._rng.randrange(self.seats)
                self.agent_seats = [seat]
            self._opponents.start(match, self._names(), self.agent_seats[0])
        self._begin_step()

    def _names(self) -> list[str]:
        """Return the name of each seat's agent or bot."""
        in_turn_order = self.agents + (self._opponents.names if self._opponents else [])
        names = dict(zip(seats_from(self.agent_seats[0], self.seats), in_turn_order, strict=True))
        return [names[seat] for seat in range(self.seats)]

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
        self._turns = {}
        if self._opponents:
            self._opponents.play()
        movers = [seat for seat in self.match.current.movers if seat in self.agent_seats]
        self._turns = {seat: self._mover_turn(seat) for seat in movers}

    def _mover_turn(self, seat: int) -> PolicyTurn:
        return self._turn_of(seat, self.match.state.legal_for(seat))

    def _turn_of(self, seat: int, legal: list[str]) -> PolicyTurn:
        play = self.match.current
        return PolicyTurn(self.encoding, play.view(seat), play.seen, seat, legal)


def _secret_of(seed: bytes | str) -> bytes:
    try:
        return bytes.fromhex(seed) if isinstance(seed, str) else seed
    except ValueError:
        raise BadOptions(
            f"a seed is a number, or a replay's seed in hexadecimal, not {reprlib.repr(seed)}"
        ) from None
