"""A training run: its steps, its learning curve, its file, and the test on fresh seeds."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import ClassVar

from duelhall_games import Json
from duelhall_games.spreadsheets import csv_lines
from duelhall_lab.train.evolving import Evolution
from duelhall_lab.train.sparring import spar
from duelhall_lab.train.subjects import Values, equal
from duelhall_lab.work.charts import Chart
from duelhall_lab.work.crew import Crew
from duelhall_lab.work.ground import Ground, Player, described, seed_for
from duelhall_lab.work.notebook import Notebook, Work
from duelhall_lab.work.rates import Rate

BOT_FILES = (
    *(f"{name}.{kind}" for name in ("trained", "rejected") for kind in ("toml", "rules", "py")),
    "rulebases.rules",
)
WRITTEN = (*BOT_FILES, "curve.svg", "curve.csv", "result.json")

_POINTS = 10


class Training(Work, frozen=True):
    FILES: ClassVar = WRITTEN

    values: Values
    curve: dict[int, Rate] = {}  # noqa: RUF012
    """Its score against its start, after some of the steps."""


def train(
    evolution: Evolution,
    method: Json,
    step: Callable[[Values, int, Crew], Values],
    steps: int,
    test_games: int,
    out: Path,
    crew: Crew,
    tell: Callable[[str], None],
) -> Json | None:
    """Runs the steps and tests what they lead to. If that loses to the start, it keeps the start.

    Returns None after Ctrl-C, which leaves the file as it stands, untested.
    """
    ground, subject, seed = evolution.ground, evolution.subject, evolution.seed
    start, every = subject.player(evolution.start), max(1, steps // _POINTS)
    terms = ground.described() | method | {"start": described(start), "locked": evolution.locked}
    terms |= {"seed": seed, "games": evolution.games, "spread": evolution.spread}
    with Notebook(out, "train", terms, Training(values=evolution.start), steps, tell) as notebook:
        for done in range(notebook.work.done + 1, steps + 1):
            values, curve = step(notebook.work.values, done, crew), dict(notebook.work.curve)
            if done % every == 0 or done == steps:
                pair, games = (subject.player(values), start), max(2, test_games // 8 * 2)
                (curve[done],) = spar(ground, [pair], games, seed_for(seed, "curve", done), crew)
            news = f"{curve[max(curve)].value:.0%} against its start" if curve else ""
            notebook.note(Training(done=done, values=values, curve=curve), news)
    work, file = notebook.work, out / f"trained{subject.path.suffix.lower()}"
    if work.done:
        file.write_bytes(subject.player(work.values).code)
        write_curve(out, "step", {"against its start": work.curve})
    if notebook.was_stopped:
        return None
    others = {"equal weights": equal(evolution.start), "its own numbers": subject.defaults}
    rivals = {"its start": start} | {
        n: subject.player(v) for n, v in others.items() if v != evolution.start
    }
    tested = fresh_test(ground, subject.player(work.values), rivals, test_games, seed, crew, tell)
    low, high = tested[0]["interval"]
    if low <= 0.5:
        verdict = "is weaker than" if high < 0.5 else "has not been shown to beat"
        tell(f"It {verdict} its start. A good start needs more --games and a lower --spread.")
    rejected = file.with_stem("rejected")
    if tested[0]["score"] >= 0.5:
        rejected.unlink(missing_ok=True)  # From before the run went on with more steps.
        return {"file": str(file), "values": work.values, "tests": tested, "rejected": None}
    rejected.write_bytes(subject.player(work.values).code)
    file.write_bytes(start.code)
    tell(f"So {file} keeps the start's numbers. Those that were tested are in {rejected}.")
    kept = {"file": str(file), "values": evolution.start}
    return kept | {"tests": tested, "rejected": str(rejected)}


def fresh_test(
    ground: Ground,
    player: Player,
    rivals: Mapping[str, Player],
    games: int,
    seed: int,
    crew: Crew,
    tell: Callable[[str], None],
) -> list[Json]:
    """On deals that neither the training nor its curve has seen."""
    tell(f"Testing on fresh seeds, {games} games against each of: {', '.join(rivals)}.")
    scores = spar(
        ground, [(player, rival) for rival in rivals.values()], games, seed_for(seed, "test"), crew
    )
    return [
        {"against": name, "games": games, "score": score.value, "interval": score.interval}
        for name, score in zip(rivals, scores, strict=True)
    ]


def write_curve(out: Path, across: str, lines: Mapping[str, Mapping[int, Rate]]) -> None:
    chart = Chart()
    with chart.drawing(across, "score, %, with its 95% interval") as axes:
        axes.axhline(50, color="#999", lw=0.8)
        for name, curve in lines.items():
            (line,) = axes.plot(
                list(curve), [100 * rate.value for rate in curve.values()], ".-", label=name
            )
            lows, highs = ([100 * rate.interval[end] for rate in curve.values()] for end in (0, 1))
            axes.fill_between(list(curve), lows, highs, color=line.get_color(), alpha=0.15, lw=0)
        axes.legend(frameon=False)
    (out / "curve.svg").write_text(chart.text, "utf-8")
    rows = [
        [name, at, r.games, r.value, *r.interval]
        for name, curve in lines.items()
        for at, r in curve.items()
    ]
    heading = ["line", across, "games", "score", "low", "high"]
    (out / "curve.csv").write_text(csv_lines([heading, *rows]), "utf-8", newline="")
