"""Applies moves and builds the `state` message, for the server and the lab alike.

In a move's path through the server, `matches/match.py` calls `Play.after` and then `Play.states`.
The results return to `matches/handler.py`, which has `db/writer.py` commit the move, whether or not
it has completed its step.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self, cast

from msgspec import Struct
from msgspec.structs import replace

from duelhall_games.contract import Deck, Game, Options
from duelhall_games.errors import IllegalMove
from duelhall_games.keyed_chance import KeyedChance
from duelhall_games.ranking import ELIMINATED, Out, final_ranks, with_seats_out
from duelhall_games.state import State, illegal_move
from duelhall_games.values import Json, Result
from duelhall_protocol import DuelhallError, messages
from duelhall_protocol.scoring import ranks_by_score, sole_winner

TIED_TIMEOUT = "(tied-timeout)"
"""The departure of a seat that ran out of time at the same instant as the one logged before it."""

DEPARTURES = {"(resignation)": "resignation", "(timeout)": "timeout", TIED_TIMEOUT: "timeout"}
"""What a log has in place of a move when a seat leaves and the others play on, and the reason."""

_MAX_REASON_LENGTH = 32
_MAX_STAND_IN_STEPS = 10_000


class BrokenRulesError(DuelhallError):
    """A game's code reached a state that the `Game` contract forbids."""


class Play(Struct, frozen=True):
    """A game after some moves. It never changes: `after` and `without` return a new one.

    The position changes only when `turn` rises, so a seat's legal moves hold for a whole turn. The
    moves and departures that come sooner wait here, where no code of the game can show them.
    """

    game: Game
    options: Options
    seat_count: int
    secret: bytes
    """The key of the `KeyedChance` that decides every deal and draw."""

    state: State
    draws: int = 0
    """How many random numbers have been drawn so far."""

    turn: int = 0
    """How many steps have been made."""

    seen: Json | None = None
    """What the moves have revealed to everyone, as `Game.remember` keeps it."""

    last: messages.LastMove | None = None
    """The last step, with its secrets."""

    out: tuple[Out, ...] = ()
    pending: tuple[tuple[int, str], ...] = ()
    """The seats that have moved in this step, with their moves."""

    leaving: tuple[int, ...] = ()
    """The seats that have left in this step."""

    @classmethod
    def deal(
        cls, game: Game, options: Options, decks: Sequence[Deck | None], secret: bytes
    ) -> Self:
        """Start a game from a deal. `decks` has one entry for each seat."""
        chance = KeyedChance(secret)
        state = game.new_state(options, decks, chance)
        return cls(game, options, len(decks), secret, state, chance.draws)

    @classmethod
    def from_position(
        cls, game: Game, options: Options, position: object, secret: bytes, seat_count: int = 2
    ) -> Self:
        """Start a game from a position. Raises `BadPosition` if it is malformed."""
        state = game.from_position(position, options)
        out = with_seats_out((), state.eliminated(), ELIMINATED, seat_count)
        return cls(game, options, seat_count, secret, state, out=out)

    @property
    def result(self) -> Result | None:
        """How the game has ended, by its rules or because at most one seat is left."""
        result = self.state.result
        if not self.out:
            return result
        if not result and self.seat_count - len(self.out) > 1:
            return None
        # One who plays alone does not win by leaving.
        winner = sole_winner(self.ranks) if result or self.seat_count > 1 else None
        return Result(winner, result.reason if result else self.out[-1].reason)

    @property
    def ranks(self) -> list[int]:
        """Each seat's rank, once there is a result."""
        return final_ranks(self.state, self.seat_count, self.out)

    @property
    def movers(self) -> list[int]:
        """The seats whose move is awaited, lowest first."""
        state = self.state
        if not (self.pending or self.out):
            return [] if state.result else state.movers()
        done = {seat for seat, *_ in (*self.pending, *self.out)}
        return [] if self.result else [seat for seat in state.movers() if seat not in done]

    def is_out(self, seat: int) -> bool:
        return any(each.seat == seat for each in self.out)

    def after(self, move: str, seat: int | None = None) -> "Play":
        """Return the game after a move by `seat`, or by the first mover. Raises `IllegalMove`."""
        if not (movers := self.movers):
            raise IllegalMove(f"{move[:40]!r} is not a legal move: the game is over")
        seat = movers[0] if seat is None else seat
        if seat not in movers:
            raise IllegalMove(f"seat {seat} is not to move")
        pending = (*self.pending, (seat, move))
        if len(movers) == 1:
            return self._after_step(dict(pending))
        if move not in self.state.legal_for(seat):
            raise illegal_move(move, self.state)
        return replace(self, pending=pending)

    def without(self, seat: int, reason: str, *, is_tied: bool = False) -> "Play":
        """Return the game after a seat has left it, and taken the last free rank.

        With `is_tied` it shares a rank with the seats that went last.
        """
        if self.result or self.is_out(seat):
            raise IllegalMove(f"seat {seat} has no game to leave")
        tied = [each.seat for each in self.out if is_tied and each.rank == self.out[-1].rank]
        earlier = tuple(each for each in self.out if each.seat not in tied)
        out = with_seats_out(earlier, [*tied, seat], reason, self.seat_count)
        play = replace(self, out=out, leaving=(*self.leaving, seat))
        return play if play.result or play.movers else play._after_step(dict(self.pending))

    def after_logged(self, move: str, seat: int | None = None) -> "Play":
        """Return the game after an entry of a log, which is a move or one of `DEPARTURES`."""
        if move in DEPARTURES and seat is not None:
            return self.without(seat, DEPARTURES[move], is_tied=move == TIED_TIMEOUT)
        return self.after(move, seat)

    def _after_step(self, moves: Mapping[int, str]) -> "Play":
        step = _Step(self.state.copy(), KeyedChance(self.secret, self.draws), self)
        if moves:
            step.apply(moves)
        if self.out:
            step.play_on_without(self.leaving)
        first = step.moves[0] if step.moves else {"seat": self.leaving[-1], "move": None}
        last = cast("messages.LastMove", {**first, "events": step.events})
        if len(step.moves) != 1:
            last["moves"] = step.moves
        return replace(
            self,
            state=step.state,
            draws=step.chance.draws,
            turn=self.turn + 1,
            seen=self.game.remember(self.seen, step.events),
            last=last,
            out=step.out,
            pending=(),
            leaving=(),
        )

    def view(self, seat: int | None) -> Json:
        """Return the position as `seat` may see it. A spectator's seat is None."""
        return self.game.view(self.state.position(), seat, self.options)

    def states(
        self, header: messages.MatchHeader, seats: Iterable[int | None]
    ) -> list[messages.State]:
        """Return the `state` message for each of `seats`. A spectator's seat is None.

        Only the movers get legal moves, and only while the header has no result. The messages
        share their values with each other and with this object, so copy one before changing it.
        Raises `BrokenRulesError` if the game is stuck or its result is malformed.
        """
        state, game, position = self.state, self.game, self.state.position()
        legal = {seat: state.legal_for(seat) for seat in self.movers}
        self._check_rules(legal)
        movers = [] if header["result"] else list(legal)
        public = cast("messages.State", {**header, "turn": self.turn, "movers": movers})
        public["to_move"] = movers[0] if movers else state.to_move
        if self.seen:
            public["seen"] = self.seen
        if info := state.info():
            public["info"] = info
        if self.out and self.seat_count > 2:
            public["out"] = [cast("messages.SeatOut", each._asdict()) for each in self.out]
        states = []
        for seat in seats:
            own = public.copy()
            own["seat"], own["view"] = seat, game.view(position, seat, self.options)
            own["last"], own["legal"] = self.last and self._last_for(seat, position), []
            if seat is not None and seat in movers:
                own["to_move"], own["legal"] = seat, legal[seat]
                if labels := state.labels_for(seat):
                    own["labels"] = labels
            states.append(own)
        return states

    def _last_for(self, seat: int | None, position: Json) -> messages.LastMove:
        """Return the last step without the moves that are secrets from `seat`."""
        last = cast("messages.LastMove", self.last)
        if "moves" not in last:
            if seat == last["seat"]:
                return last
            move = self._move_for(seat, last, position)
            return last if move is last["move"] else {**last, "move": move}
        moves = [
            messages.SeatMove(seat=each["seat"], move=self._move_for(seat, each, position))
            for each in last["moves"]
        ]
        return {**last, "move": moves[0]["move"] if moves else None, "moves": moves}

    def _move_for(self, seat: int | None, made: messages.SeatMove, position: Json) -> str | None:
        move, mover = made["move"], made["seat"]
        if move is None or mover == seat:
            return move
        return self.game.view_move(move, mover, seat, position, self.options)

    def _check_rules(self, legal: dict[int, list[str]]) -> None:
        seats, result = range(self.seat_count), self.state.result
        for seat, moves in legal.items():
            if seat not in seats or not moves:
                raise BrokenRulesError("nobody has a move, and there is no result")
        if not legal and not self.result:
            raise BrokenRulesError("nobody has a move, and there is no result")
        if not result:
            return
        if result.winner not in (*seats, None) or len(result.reason) > _MAX_REASON_LENGTH:
            raise BrokenRulesError(f"{result} cannot be stored")
        if (ranks := self.state.ranks()) is not None and (
            len(ranks) != self.seat_count
            or ranks != ranks_by_score([-rank for rank in ranks])
            or (len(ranks) > 1 and sole_winner(ranks) != result.winner)
        ):
            raise BrokenRulesError(f"the ranks {ranks} do not fit {result}")


class _Step:
    """Carries a copy of a state from one turn to the next, and collects what happens."""

    __slots__ = ("chance", "events", "moves", "out", "seat_count", "state")

    def __init__(self, state: State, chance: KeyedChance, play: Play) -> None:
        self.state, self.chance = state, chance
        self.seat_count, self.out = play.seat_count, play.out
        self.events: list[Json] = []
        self.moves: list[messages.SeatMove] = []

    def apply(self, given: Mapping[int, str]) -> None:
        """Make the movers' moves. One that is not given is that of a seat that has left."""
        state, names = self.state, []
        for seat in state.movers():
            names.append(given[seat] if seat in given else state.stand_in_move(seat, self.chance))
            self.moves.append({"seat": seat, "move": names[-1]})
        self.events += state.apply_step(names, self.chance)
        self._note_eliminated()

    def play_on_without(self, leaving: Sequence[int]) -> None:
        """Take out the seats that have left, and play on until one that is still in must move."""
        state = self.state
        for seat in leaving:
            if self._goes_on() and seat not in state.eliminated():
                state.withdraw(seat, self.chance, self.events)
                self._note_eliminated()
        for _ in range(_MAX_STAND_IN_STEPS):
            if not self._goes_on() or set(state.movers()) - {each.seat for each in self.out}:
                return
            self.apply({})
        raise BrokenRulesError("only seats that have left ever move")

    def _goes_on(self) -> bool:
        return not self.state.result and self.seat_count - len(self.out) > 1

    def _note_eliminated(self) -> None:
        # At the end the rules rank whoever is left, which they may do more finely.
        if not self.state.result and (seats := self.state.eliminated()):
            self.out = with_seats_out(self.out, seats, ELIMINATED, self.seat_count)
