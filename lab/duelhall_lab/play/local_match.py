"""A match without a server, whose players are shown just what a server would send them."""

import pickle
from collections.abc import Sequence

from msgspec.structs import replace

from duelhall_games import Chance, Deck, Game, Options, Replay, State
from duelhall_games.play import DEPARTURES, TIED_TIMEOUT, Play
from duelhall_protocol import messages
from duelhall_protocol.messages import MatchHeader

DEPARTURE_FOR = {reason: entry for entry, reason in DEPARTURES.items() if entry != TIED_TIMEOUT}
"""What a log has in place of a move for each reason to leave."""

OPENING_NOTE = "random opening"
"""The note, in a replay, of a move that was drawn at random and that no player chose."""


def state_message(
    play: Play, match_id: str, players: Sequence[str], seat: int | None = None
) -> messages.State:
    """Return the `state` that a seat would get in an untimed, unrated match.

    The default is the first of the seats that move in this step.
    """
    result = play.result
    header: MatchHeader = {
        "type": "state",
        "match": match_id,
        "game": play.game.id,
        "players": list(players),
        "options": dict(play.options),
        "rules": play.game.rules_hash,
        "rated": False,
        "commitment": "",
        "seq": play.turn,
        "clock": None,
        "draw_offers": [],
        "clocks": None,
        "result": None,
    }
    if result:
        header["result"] = {"winner": result.winner, "reason": result.reason, "ranks": play.ranks}
    return play.states(header, [play.state.to_move if seat is None else seat])[0]


class LocalMatch:
    """A game in progress, with the decks and moves that its replay needs."""

    def __init__(
        self, game: Game, options: Options, decks: Sequence[Deck | None], secret: bytes
    ) -> None:
        self.current = Play.deal(game, options, decks, secret)
        self.decks = list(decks)
        self.moves: list[str] = []
        """The moves in the order made, and the departures after which others played on."""
        self.seats: list[int] = []
        """The seat of each of `moves`."""
        self.opening: list[Play] = []
        """The game as it stood before each step of the random opening."""

    @property
    def state(self) -> State:
        return self.current.state

    def play(self, move: str, seat: int | None = None) -> None:
        """Make a move, or one of `DEPARTURES`, for a seat. The default is the first mover."""
        before = self.current
        self.current = before.after_logged(move, seat)
        self.moves.append(move)
        self.seats.append(before.movers[0] if seat is None else seat)

    def leave(self, seat: int, reason: str) -> None:
        """Take a seat out, for `resignation` or `timeout`."""
        turn = self.current.turn
        self.play(DEPARTURE_FOR[reason], seat)
        if self.current.result and self.current.turn == turn:  # The result says it all.
            del self.moves[-1], self.seats[-1]

    def play_opening(self, steps: int, chance: Chance) -> None:
        """Make this many random steps, but none that ends the game or puts a seat out."""
        for _ in range(steps):
            play, moves = self.current, {}
            for seat in play.movers:
                after = {move: play.after(move, seat) for move in play.state.legal_for(seat)}
                if not (safe := [m for m, then in after.items() if not (then.result or then.out)]):
                    return
                moves[seat] = safe[chance.below(len(safe))]
                play = after[moves[seat]]
            self.opening.append(self.current)
            for seat, move in moves.items():
                self.play(move, seat)

    def message(
        self, match_id: str, players: Sequence[str], seat: int | None = None
    ) -> messages.State:
        """Return a mover's `state` as it was at the step's start, in a copy that a bot may change.

        So the bots of a step at once, which are asked one after another, are all told the same.
        """
        play = replace(self.current, pending=()) if self.current.pending else self.current
        message = state_message(play, match_id, players, seat)
        # The other fields are made afresh for each message. Pickling is faster than `deepcopy`.
        shared = {key: message.get(key) for key in ("seen", "info", "last") if key in message}
        message.update(pickle.loads(pickle.dumps(shared)))
        return message

    def replay(self, players: Sequence[str], notes: dict[int, str]) -> Replay:
        play = self.current
        return Replay(
            rules=play.game.rules,
            options=play.options,
            players=list(players),
            decks=self.decks,
            seed=play.secret,
            moves=list(self.moves),
            notes=notes,
            result=play.result,
            end=play.state.position(),
        ).with_seats(self.seats, play.ranks if play.result else None, play.turn)
