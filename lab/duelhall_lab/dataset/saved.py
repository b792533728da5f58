"""Takes a dataset's games from replay files and PDN files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from duelhall_games import Game, GameError, Replay
from duelhall_games.contract import hash_of_rules
from duelhall_games.registry import rules_for_reading
from duelhall_lab.dataset.rows import Layout, Skipped
from duelhall_lab.dataset.source import Selection, Source, WholeGame, damaged, jobs_for
from duelhall_lab.replays.files import files_in, read_replays
from duelhall_protocol import DuelhallError


def saved_source(paths: Sequence[Path], selection: Selection) -> Source:
    """Return a source of the games in these files and folders, each file once.

    The first game that is wanted decides the cards and the seats, unless `selection` has.
    """
    layout = Layout.of(selection.game, selection.options, selection.seats)
    files = list({file.resolve(): file for path in paths for file in files_in(path)}.values())
    chooser = _Chooser(selection)
    if first := next((g for g in chooser.games_in(files) if isinstance(g, WholeGame)), None):
        game, seats = chooser.game_of(first.replay), len(first.replay.players)
        assert game
        layout = Layout.of(game, first.replay.options, seats)
        chooser = _Chooser(selection._replace(game=game, has_own_cards=True, seats=seats))
    description = {"kind": "replays", "options": selection.options, "player": selection.player}
    jobs = jobs_for(layout, chooser.games_in(files), selection.player)
    return Source(layout, description, jobs, lambda: len(files))


class _Chooser:
    """Reads saved games, and tells those that a selection wants from the others."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._last_rules: tuple[str, Game | None] = "", None

    def games_in(self, files: Sequence[Path]) -> Iterator[WholeGame | Skipped]:
        for file in files:
            faults: list[str] = []
            try:
                for saved in read_replays(file, faults.append):
                    yield from map(damaged, faults)
                    faults.clear()
                    yield self._choose(saved.name, saved.replay)
            except DuelhallError as error:
                faults.append(str(error))
            yield from map(damaged, faults)

    def game_of(self, replay: Replay) -> Game | None:
        """Return the installed game under a replay's rules, or None if no engine takes them."""
        if (rules_hash := hash_of_rules(replay.rules)) != self._last_rules[0]:
            rules = rules_for_reading(replay.rules)
            self._last_rules = rules_hash, rules if isinstance(rules, Game) else rules.successor
        return self._last_rules[1]

    def _choose(self, name: str, replay: Replay) -> WholeGame | Skipped:
        wanted = self._selection
        if replay.rules["game"] != wanted.game.id:
            return Skipped("another game")
        try:
            if not (game := self.game_of(replay)):
                return Skipped("an engine that is not installed")
            options = game.options(replay.options)
        except GameError as error:
            return damaged(f"{name}: {error}")
        if len(replay.players) not in game.seat_counts():
            return Skipped("a number of seats that the environment does not take")
        if wanted.has_own_cards and game.rules_hash != wanted.game.rules_hash:
            return Skipped("other cards (see --cards)")
        reason = replay.result.reason if replay.result else None
        return wanted.why_skipped(options, replay.players, reason) or WholeGame(name, replay)
