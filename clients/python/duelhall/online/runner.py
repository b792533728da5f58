"""Puts a bot online: it accepts challenges, enters ladders and tournaments, and reconnects."""

import asyncio
import logging
import secrets
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from duelhall import local_bots
from duelhall.client import Client
from duelhall.errors import BotError, Disconnected
from duelhall.faults import DEFAULT_FOLDER
from duelhall.http import DEFAULT_URL, HttpClient
from duelhall.loader import BotSource
from duelhall.online.challenges import Challenges
from duelhall.online.check_in import check_in, check_in_later
from duelhall.online.executor import BotExecutor
from duelhall.online.local_executor import LocalProgramExecutor
from duelhall.online.matches import Matches
from duelhall.online.shutdown import Shutdown
from duelhall.online.worker_pool import GROW_AFTER_S, WorkerPool
from duelhall.online.workload import Workload
from duelhall.packages import Build
from duelhall.reconnect import TEMPORARY_CODES, ReconnectingClient
from duelhall.saved_tokens import bot_token
from duelhall.signals import run_until_stopped
from duelhall_protocol import Code, DuelhallError, Refusal
from duelhall_protocol.messages import RANDOM_DECK, Challenged, Deck, Message, Notice, State

log = logging.getLogger("duelhall")

DEFAULT_MOVE_MS = 1000


class Pace(NamedTuple):
    """How many matches a bot plays at once on a ladder, and how long it rests between them."""

    concurrency: int = 1
    rest_ms: int = 0


@dataclass(eq=False)
class Runner:
    """Keeps one bot online. The arguments are those of `run`.

    The house bots and the arena override the public methods.
    """

    bot: local_bots.LocalBot
    url: str
    token: str = field(repr=False)
    _: KW_ONLY
    ladders: Sequence[str] = ()
    tournaments: Sequence[str] = ()
    concurrency: int = 1
    move_ms: int = DEFAULT_MOVE_MS
    deck: str | Deck | None = None
    seed: int | None = None
    version: str | None = None
    faults: Path | None = None
    max_matches: int | None = None
    grow_after_s: float = field(default=GROW_AFTER_S, init=False)
    """How long a move may wait for a worker before another is started."""

    def __post_init__(self) -> None:
        self.token = self.token.strip()
        self.ready = asyncio.Event()
        """Set once the bot is online, and has entered its ladders and tournaments."""
        self._ladder_games: dict[str, str] = {}
        self._matches_started: Counter[str] = Counter()
        self._joined: dict[str, tuple[Pace, str | Deck | None]] = {}
        self._workload = Workload(self.move_ms, self.max_matches)
        self._main_task: asyncio.Task[object] | None = None
        self._is_stopped = False
        self._check_in_tasks: list[asyncio.Task[None]] = []
        if not (self.token.isascii() and self.token.isprintable() and self.token):
            raise DuelhallError("that is not a token; a token looks like dh_...")

    def pace(self, ladder: str, matches_started: int) -> Pace:
        """Return the pace for a ladder on which the bot has started so many matches."""
        return Pace(self.concurrency)

    def create_executor(self) -> BotExecutor:
        """Return what will run the bot's code."""
        bot, on_move = local_bots.pin(self.bot), self._workload.record_move
        if isinstance(bot, Build):
            return LocalProgramExecutor(bot, self.faults, self.move_ms, on_move)
        return WorkerPool(bot, self.faults, on_move, self.grow_after_s)

    def should_join(self, ladder: str, game: str) -> bool:
        """Return whether to join a ladder. By default, one for another game is an error."""
        if not self.profile.plays(game):
            raise BotError(f"this bot {self.profile.refusal(game)}, so it cannot join {ladder}")
        return True

    async def run(self) -> None:
        """Play until cancelled. After `interrupt`, that happens once the matches are over."""
        self._main_task = asyncio.current_task()
        try:
            async with AsyncExitStack() as stack:
                self._http = await stack.enter_async_context(HttpClient(self.url, self.token))
                self._executor = self.create_executor()
                stack.callback(self._executor.close)
                self.profile = await self._executor.read_profile()
                connection = self._connection = ReconnectingClient(self._connect)
                self.start_task = (await stack.enter_async_context(asyncio.TaskGroup())).create_task
                # An opponent who knew the seed could predict the bot's random choices.
                seed = secrets.randbits(64) if self.seed is None else self.seed
                self._matches = Matches(
                    connection,
                    self._http,
                    self._executor,
                    self.start_task,
                    self.move_ms,
                    seed,
                    self.profile.learns,
                )
                self._challenges = Challenges(
                    self.profile, self._workload, self._matches, self._deck_for
                )
                self._shutdown = Shutdown(
                    connection, self._matches, self._challenges, self.start_task, self._stop
                )
                await connection.run(self._serve)
        except* DuelhallError as failures:
            raise failures.exceptions[0] from None

    def interrupt(self) -> None:
        """Finish the running matches and stop. At a second call, resign them."""
        if self._is_stopped or not self.ready.is_set():
            self._stop()
        elif self._shutdown.has_started:
            self._shutdown.resign_matches()
        else:
            for task in self._check_in_tasks:
                task.cancel()
            self._shutdown.finish_matches(self._ladder_games)

    def _stop(self) -> None:
        if self._main_task and not self._is_stopped:
            self._is_stopped = True
            self._main_task.cancel()

    def _connect(self) -> Client:
        games = [] if self._shutdown.has_started else self.profile.games
        version = self.version or self.profile.version
        return Client(self.url, self.token, games=games, version=version)

    async def _serve(self, client: Client) -> None:
        assert client.account
        self._matches.on_reconnect()
        self._challenges.on_reconnect()
        self._joined.clear()
        if self.ready.is_set():
            for ladder in self._ladder_games:
                self.start_task(self.renew_ladder(client, ladder))
        else:
            await self._enter_contests(client)
        ladders = "".join(f", on the ladder {ladder}" for ladder in self._ladder_games)
        if not self._shutdown.has_started:
            log.info("%s is online at %s%s", client.account["name"], client.url, ladders)
        try:
            async for message in client:
                self._receive(client, message)
        except Disconnected:
            if client is not self._shutdown.closed_client:
                raise

    def _receive(self, client: Client, message: Message) -> None:
        if _is_correspondence(message):
            return
        if message["type"] == "state":
            self._on_state(client, message)
        elif message["type"] == "draw_offers":
            self._matches.on_draw_offers(message)
        elif message["type"] == "challenged":
            self.on_challenge(client, message)
        elif message["type"] == "challenge_closed":  # Another who was challenged may have declined.
            self._challenges.forget(message["challenge"])
        elif message["type"] == "notice":
            self.on_notice(message)

    def on_challenge(self, client: Client, offer: Challenged) -> None:
        self.start_task(self._challenges.answer(client, offer))

    def on_notice(self, notice: Notice) -> None:
        log.warning("%s", notice["message"])

    async def _enter_contests(self, client: Client) -> None:
        """Enter ladders and tournaments. A failure here stops the bot; later it is logged."""
        await self._check_deck()
        for name in self.ladders:
            terms = await self._http.request("GET", f"/ladders/{quote(name, safe='')}")
            ladder, game = terms["name"], terms["game"]
            if self.should_join(ladder, game):
                self._ladder_games[ladder] = game
                await self.join_ladder(client, ladder)
        for tournament in self.tournaments:
            await self._enter_tournament(client, tournament)
        self.ready.set()

    async def _enter_tournament(self, client: Client, tournament: str) -> None:
        listed = (await self._http.request("GET", "/tournaments"))["tournaments"]
        game = next((t["game"] for t in listed if t["name"].lower() == tournament.lower()), None)
        if game and not self.profile.plays(game):
            raise BotError(
                f"this bot {self.profile.refusal(game)}, so it cannot enter {tournament}"
            )
        deck = await self._deck_for(game) if game else None
        self._shutdown.on_tournament()
        if too_early := await check_in(client, tournament, deck):
            log.info("%s; this bot will check in then", too_early)
            waiting = check_in_later(self._connection, tournament, deck, too_early)
            self._check_in_tasks.append(self.start_task(waiting))

    def _on_state(self, client: Client, state: State) -> None:
        ladder = state.get("ladder", "")
        is_new = state["seat"] is not None and state["match"] not in self._matches
        self._matches.on_state(state)
        self._challenges.forget(state.get("challenge", ""))
        if "tournament" in state:  # It may have checked in during an earlier run.
            self._shutdown.on_tournament()
        if is_new and ladder in self._ladder_games and not state["result"]:
            self._matches_started[ladder] += 1
            # Renew at the match's start, as the next may be paired the moment that this one ends.
            self.start_task(self.renew_ladder(client, ladder))

    def set_ladders(self, games: Mapping[str, str]) -> None:
        """Once the bot is `ready`, put it on just these ladders. `games` has the game of each."""

        async def apply(ladder: str, client: Client) -> None:
            if ladder in self._ladder_games:
                await self.renew_ladder(client, ladder)
            else:
                self._joined.pop(ladder, None)
                await client.leave_ladder(ladder)

        wanted = {ladder: game for ladder, game in games.items() if self.should_join(ladder, game)}
        changed, self._ladder_games = wanted.keys() ^ self._ladder_games.keys(), wanted
        for ladder in changed:
            self.start_task(self._connection.call_with_retry(partial(apply, ladder)))

    async def join_ladder(self, client: Client, ladder: str) -> None:
        """Join a ladder, unless the bot is on it already with the same pace and deck."""
        if ladder not in self._ladder_games:  # It was dropped while a retry waited.
            return
        deck = await self._deck_for(self._ladder_games[ladder])
        pace = self.pace(ladder, self._matches_started[ladder])
        if self._joined.get(ladder) != (pace, deck) and not self._shutdown.has_started:
            await client.join_ladder(ladder, deck=deck, **pace._asdict())
            self._joined[ladder] = (pace, deck)

    async def renew_ladder(self, client: Client, ladder: str) -> None:
        """Join a ladder again. Log a failure, and try again if it is temporary."""
        try:
            await self.join_ladder(client, ladder)
        except (BotError, Refusal) as error:
            log.error("cannot renew its place on %s: %s", ladder, error)
            if isinstance(error, Refusal) and error.code in TEMPORARY_CODES:
                await asyncio.sleep((error.retry_after_ms or 1000) / 1000)
                self.start_task(self.renew_ladder(client, ladder))
        except Disconnected:
            pass  # The next connection joins afresh.

    async def _deck_for(self, game: str) -> str | Deck | None:
        if self.deck is not None:
            return self.deck
        return await self._executor.choose_deck(game)

    async def _check_deck(self) -> None:
        """Raise if the given deck is illegal, so that it fails once and not at each challenge."""
        if self.deck in (None, RANDOM_DECK):
            return
        for game in (await self._http.request("GET", "/games"))["games"]:
            if game["has_decks"] and self.profile.plays(game["id"]):
                check = f"/games/{game['id']}/check-deck"
                verdict = await self._http.request("POST", check, {"deck": self.deck})
                if problems := verdict["problems"]:
                    message = "this deck cannot be played: " + "; ".join(problems)
                    raise Refusal(Code.ILLEGAL_DECK, message)


def _is_correspondence(message: Message) -> bool:
    """Return whether a message is about a correspondence match, which a bot leaves alone.

    Only people have those. A bot that runs with a person's token must not play or resign them.
    """
    if message["type"] == "state" or message["type"] == "challenged":
        return "days" in (message["clock"] or {})
    return False


def run(
    bot: BotSource,
    *,
    token: str | None = None,
    account: str | None = None,
    url: str = DEFAULT_URL,
    ladders: Iterable[str] = (),
    tournaments: Iterable[str] = (),
    concurrency: int = 1,
    move_ms: int = DEFAULT_MOVE_MS,
    deck: str | Deck | None = None,
    seed: int | None = None,
    version: str | None = None,
    faults: str | Path = DEFAULT_FOLDER,
    max_matches: int | None = None,
) -> None:
    """Put a bot online and play until Ctrl-C, as `duelhall bot run` does.

    The bot accepts challenges in its games, plays on the ladders and in the tournaments given, and
    reconnects by itself. After Ctrl-C or SIGTERM it finishes its running matches and returns. A
    second signal resigns them.

    Worker processes import the calling script, so the call needs a guard:

    ```python
    if __name__ == "__main__":
        duelhall.run(MyBot, ladders=["arcomage"])
    ```

    Args:
        bot: A subclass of `Bot`, the name of a built-in bot, or the path of a bot's file, folder
            or zip, in any language.
        token: The bot's token. By default, one that `duelhall bot create` has saved is used.
        account: Whose saved token to use. The default is the bot that is named like the file, or
            else your only one.
        url: The server's address.
        ladders: The ladders to join. Each game has one that is named after it.
        tournaments: The tournaments to check in for, as soon as check-in opens.
        concurrency: How many matches to play at once on each ladder.
        move_ms: The most that `Turn.budget` will be, in milliseconds. A short clock lowers it.
        deck: A list of stacks, a saved deck's name, or `"random"`. It overrides `Bot.choose_deck`.
        seed: The seed behind `Turn.rng`. By default it is random and secret.
        version: A label that overrides `Bot.version`.
        faults: The folder in which the positions of failed moves are saved.
        max_matches: Decline challenges while this many matches run. By default, the bot declines
            those that it estimates it could not keep up with.

    Raises:
        BotError: The bot cannot be built or loaded, or does not play a contest's game.
        Refusal: The server refuses the token, the deck, a ladder or a tournament.
        Disconnected: The server cannot be reached at the start, or ends the connection for good.
        DuelhallError: No token is given or saved, or the address is not valid.
    """
    if token is not None and account:
        raise DuelhallError("give a token or name a saved account, not both")
    if token is None:
        token = bot_token(url, account, local_bots.name_of(bot))
    runner = Runner(
        local_bots.pin(bot),  # A build runs before the event loop does, so that Ctrl-C stops it.
        url,
        token,
        ladders=[ladders] if isinstance(ladders, str) else list(ladders),
        tournaments=[tournaments] if isinstance(tournaments, str) else list(tournaments),
        concurrency=concurrency,
        move_ms=move_ms,
        deck=deck,
        seed=seed,
        version=version,
        faults=Path(faults),
        max_matches=max_matches,
    )
    run_until_stopped(runner.run(), on_signal=runner.interrupt)
