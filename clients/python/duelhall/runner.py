"""Puts a bot online: it accepts challenges, enters ladders and tournaments, and reconnects."""

import asyncio
import logging
import secrets
from collections import Counter
from collections.abc import Iterable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from duelhall import jobs
from duelhall.challenges import Challenges
from duelhall.check_ins import check_in, check_in_later
from duelhall.client import Client
from duelhall.errors import BotError, Disconnected
from duelhall.faults import DEFAULT_FOLDER
from duelhall.http import DEFAULT_URL, Http
from duelhall.link import PASSING, Link
from duelhall.loading import BotSource, name_of
from duelhall.matches import Matches
from duelhall.saved_tokens import bot_token
from duelhall.shutdown import Shutdown
from duelhall.stopping import run_until_stopped
from duelhall.workers import Thinkers, Workers
from duelhall.workload import Workload
from duelhall_protocol import Code, DuelhallError, Refusal
from duelhall_protocol.messages import RANDOM_DECK, Deck, Message, Notice, State

log = logging.getLogger("duelhall")

DEFAULT_MOVE_MS = 1000


class Pace(NamedTuple):
    concurrency: int = 1
    rest_ms: int = 0


class Runner:
    def __init__(
        self,
        bot: BotSource,
        url: str,
        token: str,
        *,
        ladders: Iterable[str] = (),
        tournaments: Iterable[str] = (),
        concurrency: int = 1,
        move_ms: int = DEFAULT_MOVE_MS,
        deck: str | Deck | None = None,
        seed: int | None = None,
        version: str | None = None,
        faults: Path | None = None,
        max_matches: int | None = None,
    ) -> None:
        self._bot = bot
        self._url = url
        self._token = token.strip()
        self._ladders = list(ladders)
        self._tournaments = list(tournaments)
        self._concurrency = concurrency
        self._move_ms = move_ms
        self._deck = deck
        self._version = version
        self._faults = faults
        # An opponent who knew the seed would know the bot's dice.
        self._seed = secrets.randbits(64) if seed is None else seed
        self.begun = asyncio.Event()
        self._ladder_games: dict[str, str] = {}
        self._started: Counter[str] = Counter()
        self._joined: dict[str, tuple[Pace, str | Deck | None]] = {}
        self._workload = Workload(move_ms, max_matches)
        self._running: asyncio.Task[object] | None = None
        self._is_stopped = False
        self._checking_in: list[asyncio.Task[None]] = []
        if not (self._token.isascii() and self._token.isprintable() and self._token):
            raise DuelhallError("that is not a token; a token looks like dh_...")

    def pace(self, started: int) -> Pace:
        """How to play on a ladder, after starting so many of its matches."""
        return Pace(self._concurrency)

    def hire(self) -> Thinkers:
        return Workers(self._bot, self._faults, self._workload.note_move)

    def joins(self, ladder: str, game: str) -> bool:
        if not self._profile.plays(game):
            raise BotError(f"this bot does not play {game}, so it cannot join {ladder}")
        return True

    async def run(self) -> None:
        """Plays until it is cancelled, as it is after `interrupt` once its matches are over."""
        self._running = asyncio.current_task()
        try:
            async with AsyncExitStack() as stack:
                self._http = Http(self._url, self._token)
                stack.push_async_callback(self._http.close)
                self._workers = self.hire()
                stack.callback(self._workers.close)
                self._profile = await self._workers.do(jobs.profile)
                link = self._link = Link(self._connect)
                self._start = (await stack.enter_async_context(asyncio.TaskGroup())).create_task
                self._matches = Matches(
                    link,
                    self._http,
                    self._workers,
                    self._start,
                    self._move_ms,
                    self._seed,
                    self._profile.learns,
                )
                self._challenges = Challenges(
                    self._profile, self._workload, self._matches, self._deck_for
                )
                self._shutdown = Shutdown(
                    link, self._matches, self._challenges, self._start, self._stop
                )
                await link.keep(self._serve)
        except* DuelhallError as failures:
            raise failures.exceptions[0] from None

    def interrupt(self) -> None:
        """The first call lets the bot finish its matches and stop. The second resigns them."""
        if self._is_stopped or not self.begun.is_set():
            self._stop()
        elif self._shutdown.has_begun:
            self._shutdown.resign_matches()
        else:
            for task in self._checking_in:
                task.cancel()
            self._shutdown.finish_matches(self._ladder_games)

    def _stop(self) -> None:
        if self._running and not self._is_stopped:
            self._is_stopped = True
            self._running.cancel()

    def _connect(self) -> Client:
        games = [] if self._shutdown.has_begun else self._profile.games
        version = self._version or self._profile.version
        return Client(self._url, self._token, games=games, version=version)

    async def _serve(self, client: Client) -> None:
        assert client.account
        self._matches.on_reconnect()
        self._challenges.on_reconnect()
        self._joined.clear()
        if self.begun.is_set():
            for ladder in self._ladder_games:
                self._start(self._rejoin(client, ladder))
        else:
            await self._begin(client)
        ladders = "".join(f", on the ladder {ladder}" for ladder in self._ladder_games)
        if not self._shutdown.has_begun:
            log.info("%s is online at %s%s", client.account["name"], client.url, ladders)
        try:
            async for message in client:
                self._receive(client, message)
        except Disconnected:
            if client is not self._shutdown.closed_client:
                raise

    def _receive(self, client: Client, message: Message) -> None:
        if message["type"] == "state":
            self._on_state(client, message)
        elif message["type"] == "challenged":
            self._start(self._challenges.answer(client, message))
        elif message["type"] == "notice":
            self.hear(message)

    def hear(self, notice: Notice) -> None:
        log.warning("%s", notice["message"])

    async def _begin(self, client: Client) -> None:
        """What is wrong now stops the bot. Later it has matches to finish, and only complains."""
        await self._check_deck()
        for name in self._ladders:
            terms = await self._http.request("GET", f"/ladders/{quote(name, safe='')}")
            ladder, game = terms["name"], terms["game"]
            if self.joins(ladder, game):
                self._ladder_games[ladder] = game
                await self._join(client, ladder)
        for tournament in self._tournaments:
            await self._enter(client, tournament)
        self.begun.set()

    async def _enter(self, client: Client, tournament: str) -> None:
        listed = (await self._http.request("GET", "/tournaments"))["tournaments"]
        game = next((t["game"] for t in listed if t["name"].lower() == tournament.lower()), None)
        if game and not self._profile.plays(game):
            raise BotError(f"this bot does not play {game}, so it cannot enter {tournament}")
        deck = await self._deck_for(game) if game else None
        self._shutdown.note_tournament()
        if early := await check_in(client, tournament, deck):
            log.info("%s; this bot will check in then", early)
            waiting = check_in_later(self._link, tournament, deck, early)
            self._checking_in.append(self._start(waiting))

    def _on_state(self, client: Client, state: State) -> None:
        ladder = state.get("ladder", "")
        is_new = state["seat"] is not None and state["match"] not in self._matches
        self._matches.on_state(state)
        self._challenges.forget(state.get("challenge", ""))
        if "tournament" in state:  # It may have checked in during an earlier run.
            self._shutdown.note_tournament()
        if is_new and ladder in self._ladder_games and not state["result"]:
            self._started[ladder] += 1
            # Now, not at its end: the next match may be paired the moment that this one is over.
            self._start(self._rejoin(client, ladder))

    async def _join(self, client: Client, ladder: str) -> None:
        deck = await self._deck_for(self._ladder_games[ladder])
        pace = self.pace(self._started[ladder])
        if self._joined.get(ladder) != (pace, deck) and not self._shutdown.has_begun:
            await client.join_ladder(ladder, deck=deck, **pace._asdict())
            self._joined[ladder] = (pace, deck)

    async def _rejoin(self, client: Client, ladder: str) -> None:
        try:
            await self._join(client, ladder)
        except (BotError, Refusal) as problem:
            log.error("cannot renew its place on %s: %s", ladder, problem)
            if isinstance(problem, Refusal) and problem.code in PASSING:
                await asyncio.sleep((problem.retry_after_ms or 1000) / 1000)
                self._start(self._rejoin(client, ladder))
        except Disconnected:
            pass  # The next connection joins afresh.

    async def _deck_for(self, game: str) -> str | Deck | None:
        if self._deck is not None:
            return self._deck
        return await self._workers.do(partial(jobs.choose_deck, game))

    async def _check_deck(self) -> None:
        """A bad deck stops the bot at the start, not at each challenge."""
        if self._deck in (None, RANDOM_DECK):
            return
        for game in (await self._http.request("GET", "/games"))["games"]:
            if game["has_decks"] and self._profile.plays(game["id"]):
                check = f"/games/{game['id']}/check-deck"
                verdict = await self._http.request("POST", check, {"deck": self._deck})
                if problems := verdict["problems"]:
                    message = "this deck cannot be played: " + "; ".join(problems)
                    raise Refusal(Code.ILLEGAL_DECK, message)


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
    """Plays until Ctrl-C. `bot` is a class, a file or a built-in bot's name.

    After Ctrl-C or SIGTERM it finishes the matches that run, and a second one resigns them.
    It declines challenges that it could not keep up with, or else those past `max_matches`.
    Without a `token` it takes one that `duelhall bot create` has saved; `account` says whose.
    `version` overrides the bot's own. Positions in which it fails are saved under `faults`.
    Workers import the calling script, so call this under `if __name__ == "__main__":`.
    """
    if token is not None and account:
        raise DuelhallError("give a token or name a saved account, not both")
    runner = Runner(
        bot,
        url,
        bot_token(url, account, name_of(bot)) if token is None else token,
        ladders=[ladders] if isinstance(ladders, str) else ladders,
        tournaments=[tournaments] if isinstance(tournaments, str) else tournaments,
        concurrency=concurrency,
        move_ms=move_ms,
        deck=deck,
        seed=seed,
        version=version,
        faults=Path(faults),
        max_matches=max_matches,
    )
    run_until_stopped(runner.run(), on_signal=runner.interrupt)
