"""Measures how long 300 people behind one address wait, on a server with the default settings.

Each opens the page with an empty cache, signs up, signs in on the page (one in three after a typo)
and in a terminal, and makes a bot. Then they play each other in pairs, and so do their bots. Pages
poll the lobby throughout.

It runs with open registration, where each is a guest first, and then by invitation. It prints the
wait for each step, and exits with 1 if anything was refused.
"""

import asyncio
import contextlib
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import httpx
import psutil

from benchmarks.browser import CONNECTIONS, Browser
from benchmarks.harness import argument_parser, connections_allowed, new_database, scaled
from duelhall_ops.bench.client import Client
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import Guest
from duelhall_ops.bench.pairs import Pair
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.bench.stats import LoadStats
from duelhall_protocol import Code, DuelhallError, Refusal
from duelhall_server.accounts import account_store, token_store
from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_existing
from duelhall_web import STATIC

PEOPLE = 300
FILES = [f"/static/{file.relative_to(STATIC).as_posix()}" for file in STATIC.rglob("*.*")]

_PASSWORD = "long enough"
_POLL_INTERVAL_S = 3


@dataclass
class ClassRun:
    """The settings of one run, and the waits and failures that it has recorded."""

    url: str
    files: Sequence[str]
    moves_a_second: float
    is_polling: bool = True
    waits: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    failures: Counter[str] = field(default_factory=Counter)
    play: LoadStats = field(default_factory=LoadStats)

    @contextlib.contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Time the block as the step `name`. Record a failure and raise `_StepFailedError`."""
        began = time.perf_counter()
        try:
            yield
        except (DuelhallError, OSError, EOFError) as problem:
            self.failures[f"{name}: {str(problem).partition('; wait')[0] or repr(problem)}"] += 1
            raise _StepFailedError from None
        self.waits[name].append(time.perf_counter() - began)


class _StepFailedError(Exception):
    """Ends a student's run after a failure that has been recorded."""


class Student:
    def __init__(self, class_run: ClassRun, number: int, invitation: str | None) -> None:
        self._run = class_run
        self._number = number
        self._invitation = invitation
        self._credentials = {"name": f"student-{number}", "password": _PASSWORD}
        self._page, self._terminal = Browser(class_run.url), Browser(class_run.url)
        self._socket = Client()

    async def set_up_accounts(self) -> tuple[Guest, Guest]:
        """Go through every step before play. Return the person's account and their bot's."""
        step, page, terminal = self._run.step, self._page, self._terminal
        with step("open the page"):
            await page.fetch("/")
            await asyncio.gather(*map(page.fetch, self._run.files))
            await self._connect(None)
            await page.api("GET", "/registration")
        with step("sign up"):
            await self._sign_up()
        if self._number % 3 == 0:
            with step("mistype the password"):
                await self._mistype()
        with step("sign in on the page"):
            await self._connect((await page.api("POST", "/login", self._credentials))["token"])
        with step("load the lobby"):
            paths = ("/games", "/settings", "/decks", "/lobby", "/invitations", "/matches?limit=5")
            await asyncio.gather(*(page.api("GET", path) for path in paths))
        with step("sign in at a terminal"):
            await terminal.api("GET", "/registration")
            person = await terminal.api("POST", "/login", self._credentials)
        with step("make a bot"):
            terminal.token = person["token"]
            for path in ("/me", "/bots"):
                await terminal.api("GET", path)
            bot = await terminal.api("POST", "/bots", {"name": f"bot-{self._number}"})
        return Guest(person["name"], person["token"]), Guest(bot["name"], bot["token"])

    async def poll_the_lobby(self) -> None:
        with contextlib.suppress(_StepFailedError):
            while self._run.is_polling:
                await asyncio.sleep(_POLL_INTERVAL_S)
                if self._page.token:
                    with self._run.step("refresh the lobby"):
                        paths = ("/lobby", "/invitations")
                        await asyncio.gather(*(self._page.api("GET", path) for path in paths))

    def leave(self) -> None:
        self._page.close()
        self._terminal.close()
        self._socket.websocket.abort()

    async def _sign_up(self) -> None:
        page, form = self._page, self._credentials | {"invitation": self._invitation}
        if self._invitation:
            await self._connect((await page.api("POST", "/accounts", form))["token"])
        else:
            await self._connect((await page.api("POST", "/guests"))["token"])
            await page.api("POST", "/me/registration", form)
            await self._connect(page.token)

    async def _mistype(self) -> None:
        try:
            await self._page.api("POST", "/login", self._credentials | {"password": "a typo"})
        except Refusal as refusal:
            if refusal.code != Code.UNAUTHORIZED:
                raise

    async def _connect(self, token: str | None) -> None:
        self._socket.websocket.abort()
        self._page.token, self._socket = token, Client()
        await self._socket.connect(self._run.url, token)


async def run_class(class_run: ClassRun, invitations: Sequence[str | None]) -> None:
    """Run one student for each invitation or None. Nobody leaves until all have played."""
    students = [Student(class_run, *each) for each in enumerate(invitations)]
    pairs: list[Pair] = []

    async def play(name: str, players: Sequence[Guest]) -> None:
        pairs.append(pair := Pair(players, "tic-tac-toe", class_run.moves_a_second, class_run.play))
        with class_run.step(f"start a match of {name}"):
            await pair.connect(class_run.url)
            await pair.start_match()
        with class_run.step(f"play a match of {name}"):
            await pair.play()

    async def run_pair(one: Student, other: Student) -> None:
        with contextlib.suppress(_StepFailedError):
            people, bots = zip(
                *await asyncio.gather(one.set_up_accounts(), other.set_up_accounts()), strict=True
            )
            await asyncio.gather(play("people", people), play("bots", bots))

    polling = [asyncio.create_task(student.poll_the_lobby()) for student in students]
    try:
        await asyncio.gather(*map(run_pair, students[::2], students[1::2]))
    finally:
        for task in polling:
            task.cancel()
        await asyncio.wait(polling)
        for student in students:
            student.leave()
        for pair in pairs:
            for client in pair.clients:
                client.websocket.abort()


async def invite(url: str, operator_token: str, people: int) -> list[str]:
    """Make the server require invitations, and return one for each person."""
    headers = {"Authorization": f"Bearer {operator_token}"}
    async with httpx.AsyncClient(
        base_url=f"{url}/api/v1/admin", headers=headers, trust_env=False, timeout=60
    ) as http:
        (await http.put("/registration", json={"registration": "invitation"})).raise_for_status()
        names = "\n".join(["name", *(f"Student {number}" for number in range(people))])
        imported = (await http.post("/groups/class", content=names)).raise_for_status()
    return [person["invitation"] for person in imported.json()["people"]]


def _operator_token(db_url: str) -> str:
    with open_existing(db_url) as engine, for_writing(engine).begin() as db:
        return token_store.issue(
            db, account_store.create(db, "teacher", "human", role="operator").id
        ).token


async def measure(people: int, db: str, by_invitation: bool) -> bool:
    """Run the class once and print its figures. Return whether nothing failed."""
    async with temporary_server(db, {}) as server:
        invitations: Sequence[str | None] = [None] * people
        if by_invitation:
            invitations = await invite(server.url, _operator_token(db), people)
        class_run, began = ClassRun(server.url, FILES, moves_a_second=1), time.perf_counter()
        await run_class(class_run, invitations)
        seconds = time.perf_counter() - began
        cpu = sum(psutil.Process(server.process.pid).cpu_times()[:2])
    how = "by invitation" if by_invitation else "with open registration"
    print(
        f"{people} people {how}, {len(FILES)} files each: {seconds:.0f} s, server {cpu:.0f} CPU-s"
    )
    for name, waits in class_run.waits.items():
        median, worst = statistics.median(waits), max(waits)
        print(f"  {name:<24} {len(waits):>5} done, median {median:5.1f} s, worst {worst:5.1f} s")
    if (play := class_run.play).moves:
        p50, p99 = play.delay_ms(50), play.delay_ms(99)
        print(f"  a move reached the opponent in p50 {p50:.0f} ms, p99 {p99:.0f}")
    failures = class_run.failures + play.errors
    print(f"  {failures.total()} refused or failed")
    for cause, count in failures.most_common():
        print(f"    {count} x {cause}")
    return not failures


if __name__ == "__main__":
    args = argument_parser(__doc__).parse_args()
    each = CONNECTIONS + 4  # Beside the page's HTTP: the terminal's, and three sockets.
    size = connections_allowed(2 * scaled(PEOPLE // 2, args.scale) * each) // each // 2 * 2
    passed = []
    for invited in (False, True):
        with new_database(args.db) as database:
            passed.append(run(measure(size, database, invited)))
    sys.exit(not all(passed))
