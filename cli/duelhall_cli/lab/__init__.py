"""The `duelhall lab` commands.

Each parses its arguments, calls `duelhall_lab`, and prints the result. They import the lab inside
the function, so that other commands start quickly.
"""

import typer

from duelhall_cli.lab import balance, check, dataset, decks, prices, selfplay, soak, train, tune

app = typer.Typer(help="Balance a card pool and train bots by self-play, without a server.")
app.command()(balance.cards)
app.command()(balance.balance)
app.command()(balance.compare)
app.command()(balance.propose)
app.command()(tune.tune)
app.command()(decks.deck)
train.app.command()(selfplay.selfplay)
app.add_typer(train.app, name="train")
app.command()(dataset.dataset)
app.command()(prices.prices)
app.command()(check.check)
app.command()(soak.soak)
