"""Follows a duel for the command line: its progress, and the games that it saves."""

from pathlib import Path
from typing import Self

from duelhall_games import dump_replay
from duelhall_lab.duels.played import Played
from duelhall_lab.duels.report import Report
from duelhall_lab.work.progress import Progress
from duelhall_protocol import DuelhallError


class Onlooker:
    def __init__(self, games: int, folder: Path | None) -> None:
        self.report: Report | None = None
        self._games = games
        self._folder = folder
        self._progress = Progress(games, unit="games")
        if folder and any(folder.glob("game-*.json")):
            raise DuelhallError(f"{folder} already holds saved games; name another folder")
        if folder and folder.is_file():
            raise DuelhallError(f"{folder} is a file; --save takes a folder")

    def __enter__(self) -> Self:
        self._progress.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._progress.__exit__()

    def __call__(self, played: Played, report: Report) -> None:
        self.report = report
        if self._folder:
            self._save(played, self._folder)
        (won, lost), drawn = report.wins, report.draws
        self._progress.show(report.games, f"+{won} -{lost} ={drawn}, {report.score:.1%}")

    def _save(self, played: Played, folder: Path) -> None:
        path = folder / f"game-{played.number + 1:0{len(str(self._games))}}.json"
        text = dump_replay(played.replay)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        except OSError as problem:
            raise DuelhallError(f"cannot write {path}: {problem.strerror}") from None
