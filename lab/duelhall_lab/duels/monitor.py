"""Shows a duel's progress and saves its games, for the command line."""

from pathlib import Path

from duelhall_games import dump_replay
from duelhall_lab.duels.played import Played
from duelhall_lab.duels.report import Report
from duelhall_lab.execution.progress import Progress
from duelhall_protocol import DuelhallError


class DuelMonitor(Progress):
    """A progress display whose `on_game` is given to `duel`. It saves each replay in `folder`."""

    def __init__(self, games: int, folder: Path | None) -> None:
        super().__init__(games, unit="games")
        self.report: Report | None = None
        self._digits = len(str(games))
        self._folder = folder
        if folder and any(folder.glob("game-*.json")):
            raise DuelhallError(f"{folder} already holds saved games; name another folder")
        if folder and folder.is_file():
            raise DuelhallError(f"{folder} is a file; --save takes a folder")

    def on_game(self, played: Played, report: Report) -> None:
        self.report = report
        if self._folder:
            _save(played, self._folder / f"game-{played.number + 1:0{self._digits}}.json")
        (won, *others), drawn = report.wins, report.draws
        self.show(report.games, f"+{won} -{sum(others)} ={drawn}, {report.score:.1%}")


def _save(played: Played, path: Path) -> None:
    text = dump_replay(played.replay)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise DuelhallError(f"cannot write {path}: {error.strerror}") from None
