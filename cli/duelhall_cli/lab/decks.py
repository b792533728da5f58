"""The `lab deck` command, which draws a deck from the cards' ratios."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from duelhall_cli.lab.shared import Cards, GameId, Jobs, Scheduler, Seed, game_with, notify
from duelhall_protocol import DuelhallError


def deck(
    game: GameId,
    kind: Annotated[Literal["synergy", "top-rated", "random"], Option()] = "synergy",
    against: Annotated[
        Path | None, Option(metavar="FILE", help="A deck to counter.", exists=True, dir_okay=False)
    ] = None,
    run: Annotated[
        Path | None,
        Option(
            metavar="DIR", help="The pool and ratios of this `lab balance`.", show_default="shipped"
        ),
    ] = None,
    cards: Cards = None,
    power: Annotated[
        float | None,
        Option(min=0, max=100, help="Of the ratios. 1 is the mildest.", show_default="the game's"),
    ] = None,
    seed: Seed = 0,
    test: Annotated[
        int, Option(min=0, max=10**6, metavar="GAMES", help="Against that deck, or random ones.")
    ] = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Print a deck that is drawn by the cards' ratios, as a file for --deck."""
    from duelhall.deck_files import read_deck
    from duelhall_games import FastChance
    from duelhall_lab.balance.decks import DeckGenerator, read_ratios, score_decks
    from duelhall_lab.execution.executor import JobExecutor
    from duelhall_lab.play.config import GameConfig

    if against and kind != "synergy":
        raise typer.BadParameter("--against makes a counter-deck, and goes with no --kind")
    if run and cards:
        raise typer.BadParameter("give --run or --cards, not both")
    loaded, ratios = read_ratios(game_with(game, cards), run)
    if loaded.decks and cards and not ratios:
        raise DuelhallError(f"{cards} has no ratios; measure it with `lab balance`, and give --run")
    if not loaded.decks or not ratios:
        raise DuelhallError(f"there are no decks to draw for {loaded.title}")
    if (rival := read_deck(against) if against else None) is not None:
        loaded.decks.check(rival)
    generator = DeckGenerator("counter" if rival else kind, ratios, power)
    drawn = generator.deck(loaded, FastChance(seed), rival)
    print(*(" ".join(stack) for stack in drawn), sep="\n", flush=True)
    if test:
        theirs = rival or DeckGenerator("random", ratios)
        with JobExecutor(jobs, scheduler) as executor:
            score = score_decks(GameConfig.of(loaded), drawn, theirs, test, seed, executor)
        notify(f"With greedy on both sides it scores {score} against {against or 'random decks'}.")
