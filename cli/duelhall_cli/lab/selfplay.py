"""The command `lab train selfplay`."""

import math
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from duelhall_cli.common import AsJson, GameOptions, read_options
from duelhall_cli.lab.shared import Cards, GameId, Jobs, Out, Scheduler, Seed, game_with
from duelhall_cli.lab.training_shared import DEFAULT_OUT, TestGames, check_can_write, report
from duelhall_protocol.extras import require_extra

if TYPE_CHECKING:
    from duelhall_bots.learned.network import Network

_DEFAULT_UNITS = 32
_DEFAULT_ROUNDS = 100
_DEFAULT_MINUTES = 40


def selfplay(
    game: GameId,
    bot: Annotated[
        str | None,
        Argument(help="learned or a .network file, to go on from.", show_default="a new network"),
    ] = None,
    rounds: Annotated[int | None, Option(min=1, show_default="100")] = None,
    games: Annotated[
        int | None,
        Option(
            min=2, max=20_000, help="In each round.", show_default="2,000, or 300 without features"
        ),
    ] = None,
    minutes: Annotated[
        float | None,
        Option(min=0, help="Start no round after this long.", show_default="40 without --rounds"),
    ] = None,
    units: Annotated[
        int | None,
        Option(min=32, max=256, help="In a new network's first layer.", show_default="32"),
    ] = None,
    search: Annotated[
        Literal["minimax", "beam", "playouts"] | None,
        Option(
            help="The search that plays with the network.",
            show_default="that of learned, or minimax",
        ),
    ] = None,
    test_games: TestGames = 400,
    nodes: Annotated[int, Option(min=1, max=10**9, help="For a move of the test.")] = 200,
    seed: Seed = 0,
    out: Out = DEFAULT_OUT,
    cards: Cards = None,
    option: GameOptions = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Train a value network, like that of the bot `learned`, on games against itself."""
    require_extra("train", "autograd", "matplotlib", "scipy", "threadpoolctl")
    from duelhall_bots.learned.bot import Learned
    from duelhall_bots.learned.loading import parsed, shipped_files
    from duelhall_lab.execution.executor import JobExecutor
    from duelhall_lab.play.config import GameConfig
    from duelhall_lab.train.selfplay.run import SelfPlay, train_network, untrained_network
    from duelhall_lab.train.selfplay.settings import settings_for

    check_can_write(out, bot)
    if units and (bot or units % _DEFAULT_UNITS):
        raise BadParameter(f"--units is a multiple of {_DEFAULT_UNITS}, for a new network only")
    config = GameConfig.of(game_with(game, cards), read_options(option), nodes)
    if bot:
        start = _start_from(bot, config.game.id)
    else:
        start = untrained_network(config, units or _DEFAULT_UNITS, seed)
        shipped = shipped_files().get(config.game.id)
        search = search or (parsed(shipped).search if shipped else None)
    start = start.model_copy(update={"search": search or start.search})
    Learned({config.game.id: start.to_bytes()})  # Fails now if it could not play the final test.
    games = games or settings_for(config.game).games
    words = ["duelhall", "lab", "train", "selfplay", game]
    words += [Path(bot).name] if bot else ["--units", str(start.width)]
    words += ["--cards", Path(cards).name] if cards else []
    words += [word for each in option or [] for word in ("--option", each)]
    words += ["--search", start.search, "--seed", str(seed), "--games", str(games)]
    if minutes is None:
        minutes = math.inf if rounds else _DEFAULT_MINUTES
    rounds = rounds or _DEFAULT_ROUNDS
    plan = SelfPlay(config, not option, start, games, seed)
    with JobExecutor(jobs, scheduler) as executor:
        result = train_network(plan, rounds, minutes, test_games, shlex.join(words), out, executor)
    report(result, out, as_json)


def _start_from(bot: str, game_id: str) -> "Network":
    from duelhall.loader import BotFile, snapshot_source
    from duelhall_bots.learned.loading import shipped_files
    from duelhall_bots.learned.network import SUFFIX, Network

    if bot == "learned":
        if game_id not in shipped_files():
            raise BadParameter(f"learned does not play {game_id}; leave it out for a new network")
        return Network.read(shipped_files()[game_id], bot)
    file = snapshot_source(bot)
    if not isinstance(file, BotFile) or file.path.suffix.lower() != SUFFIX:
        raise BadParameter(f"{bot} is neither learned nor a {SUFFIX} file")
    network = Network.read(file.code, bot)
    if network.game != game_id:
        raise BadParameter(f"{bot} is a network for {network.game}")
    return network
