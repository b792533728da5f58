"""A match without a server, whose players are shown just what a server would send them."""

import pickle
from collections.abc import Sequence

from duelhall_games import Chance, Deck, Game, Options, Replay, Result, State
from duelhall_games.play import Play
from duelhall_protocol import messages
from duelhall_protocol.messages import MatchHeader


def state_message(
    play: Play,
    match_id: str,
    players: Sequence[str],
    seat: int | None = None,
    result: Result | None = None,
) -> messages.State:
    """Return the `state` that a seat would get in an untimed, unrated match.

    The default is the seat to move. `result` is an ending from outside the rules.
    """
    result = result or play.state.result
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
        "clocks": None,
        "result": {"winner": result.winner, "reason": result.reason} if result else None,
    }
    return play.states(header, [play.state.to_move if seat is None else seat])[0]


class LocalMatch:
    """A game in progress, with the decks and moves that its replay needs."""

    def __init__(
        self, game: Game, options: Options, decks: Sequence[Deck | None], secret: bytes
    ) -> None:
        self.current = Play.deal(game, options, decks, secret)
        self.decks = list(decks)
        self.moves: list[str] = []
        self.opening: list[Play] = []
        """The game as it stood before each move of the random opening."""

    @property
    def state(self) -> State:
        return self.current.state

    def play(self, move: str) -> None:
        self.current = self.current.after(move)
        self.moves.append(move)

    def play_opening(self, moves: int, chance: Chance) -> None:
        """Make this many random moves, but none that ends the game."""
        for _ in range(moves):
            safe = [m for m in self.state.legal() if not self.current.after(m).state.result]
            if safe:
                self.opening.append(self.current)
                self.play(safe[chance.below(len(safe))])

    def message(self, match_id: str, players: Sequence[str]) -> messages.State:
        """Return the `state` for the seat to move, as a copy that a bot may change freely."""
        message = state_message(self.current, match_id, players)
        # The other fields are made afresh for each message. Pickling is faster than `deepcopy`.
        shared = {key: message.get(key) for key in ("seen", "info", "last") if key in message}
        message.update(pickle.loads(pickle.dumps(shared)))
        return message

    def replay(
        self, players: Sequence[str], result: Result | None, notes: dict[int, str]
    ) -> Replay:
        return Replay(
            rules=self.current.game.rules,
            options=self.current.options,
            players=list(players),
            decks=self.decks,
            seed=self.current.secret,
            moves=list(self.moves),
            notes=notes,
            result=result,
            end=self.state.position(),
        )
