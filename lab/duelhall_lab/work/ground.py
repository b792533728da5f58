"""Games between bots, as quickly as they can be played."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from importlib.metadata import version
from typing import NamedTuple, TypeAlias

from duelhall import Bot, BotError, Resign
from duelhall.faults import Fault
from duelhall.loading import BotFile
from duelhall.positions import Position
from duelhall_bots.baselines import shortcut
from duelhall_games import Deck, FastChance, Game, Json, Options, Result, State, game_from_rules
from duelhall_lab.duels.contestant import Contestant, name_of, seed_globals
from duelhall_lab.table import Table
from duelhall_lab.work.helpers import helpers_of

Player: TypeAlias = str | BotFile
"""A built-in bot's name, or a file's contents."""

_NOMINAL_SECONDS = 0.1


class Ground(NamedTuple):
    """A game on fixed terms, in a form that is cheap to send to a worker."""

    rules: str
    settings: tuple[tuple[str, str | bool | int], ...]
    nodes: int

    @classmethod
    def of(cls, game: Game, options: Options | None = None, nodes: int = 1) -> "Ground":
        return cls(json.dumps(game.rules), tuple(game.options(options).items()), nodes)

    @property
    def game(self) -> Game:
        return _game(self.rules)

    @property
    def options(self) -> Options:
        return dict(self.settings)

    def described(self) -> Json:
        game = self.game
        return {
            "duelhall": version("duelhall"),
            "game": game.id,
            "rules": game.rules_hash,
            "options": self.options,
            "nodes": self.nodes,
        }

    def random_decks(self, seed: int) -> list[Deck | None]:
        rules, chance = self.game.decks, FastChance(seed)
        return [rules.random(chance) if rules else None for _ in range(2)]

    def check(self, player: Player) -> None:
        _contestant(self, player, 0)


class Bout(NamedTuple):
    result: Result
    turns: int
    memories: list[bytes | None]


def seed_for(*purpose: object) -> int:
    """Hashed, so that neighbouring seeds and games have nothing in common."""
    return int.from_bytes(hashlib.sha256(repr(purpose).encode()).digest()[:6])


def described(player: Player) -> str:
    """Tells a file from the same file after an edit, to it or to what it imports."""
    if isinstance(player, str):
        return player
    code = b"".join([player.code, *(file.read_bytes() for file in helpers_of(player))])
    return f"{player.path.name} ({hashlib.sha256(code).hexdigest()[:8]})"


def lots(start: int, stop: int, size: int) -> Iterator[range]:
    """Their bounds are multiples of `size`, wherever a run was resumed."""
    while start < stop:
        yield (lot := range(start, min(stop, start - start % size + size)))
        start = lot.stop


def play(
    ground: Ground,
    players: Sequence[Player | Callable[[], Bot]],
    decks: Sequence[Deck | None],
    seed: int,
    watch: Callable[[State], object] | None = None,
) -> Bout:
    """One game. `watch` sees the state before each move."""
    game = ground.game
    first, second = (
        shortcut(player, game) if isinstance(player, str) else None for player in players
    )
    if not (first and second) or game.opening_moves:
        table = Table(game, ground.options, decks, seed_for(seed, "deal").to_bytes(8))
        table.open(game.opening_moves, FastChance(seed))
        return play_at(table, ground, players, seed, watch)
    chance = FastChance(seed)
    state = game.new_state(ground.options, decks, chance)
    while state.result is None:
        if watch:
            watch(state)
        state.play((second if state.to_move else first)(state, chance), chance)
    return Bout(state.result, state.turn, [None, None])


def play_at(
    table: Table,
    ground: Ground,
    players: Sequence[Player | Callable[[], Bot]],
    seed: int,
    watch: Callable[[State], object] | None = None,
) -> Bout:
    """Each bot gets just what a server would send it."""
    contestants = [_contestant(ground, player, seat) for seat, player in enumerate(players)]
    names, dice = [name_of(player) for player in players], seed_for(seed, "dice")
    memories: list[bytes | None] = [None, None]
    for contestant in contestants:
        contestant.forget()
    seed_globals(dice)

    def stop(fault: Fault) -> None:
        # A forfeit would pass for a weak card or a bad parameter.
        raise BotError(f"{names[fault.position.state['to_move']]} has failed: {fault}")

    while not (result := table.state.result):
        if watch:
            watch(table.state)
        seat, message = table.state.to_move, table.message("lab", names)
        rules, luck = contestants[seat].rules_document(), dice + len(table.moves)
        position = Position(message, rules, memories[seat], luck, _NOMINAL_SECONDS, ground.nodes)
        choice, memories[seat] = contestants[seat].ask(position, stop)
        if isinstance(choice, Resign):
            return Bout(Result(1 - seat, "resignation"), len(table.moves), memories)
        table.play(choice.move)
    return Bout(result, len(table.moves), memories)


def points(result: Result, seat: int) -> float:
    return 0.5 if result.winner is None else float(result.winner == seat)


@lru_cache(maxsize=8)
def _game(rules: str) -> Game:
    return game_from_rules(json.loads(rules))


@lru_cache(maxsize=16)
def _contestant(ground: Ground, player: Player | Callable[[], Bot], seat: int) -> Contestant:
    return Contestant(player, ground.game)
