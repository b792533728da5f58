"""A real server for tests, with shortcuts for acting as its operator and reaching its database."""

from contextlib import AsyncExitStack, contextmanager

from sqlalchemy import text

from duelhall_ops.serve.judge_process import ProcessJudge
from duelhall_server.app.server import run_server
from duelhall_server.core.settings import Settings
from duelhall_server.db.engine import for_writing
from tests.support.wire import Site


class Server(Site):
    """A real server in the test's own process, which keeps its port through a restart."""

    def __init__(self, db, games=None, judge=None, **settings):
        super().__init__()
        self.db = db
        self.games = games
        self.judge = judge or ProcessJudge()
        self._settings = {"port": 0, "db": db, **settings}
        self._running = AsyncExitStack()

    async def __aenter__(self):
        await self.start()
        self._exits.push_async_callback(self.stop)
        return await super().__aenter__()

    async def start(self, **changed_settings):
        self._settings |= changed_settings
        running = run_server(Settings(**self._settings), self.games, judge=self.judge)
        self.url, self.application, self.engine, *_ = await self._running.enter_async_context(
            running
        )
        self._settings["port"] = int(self.url.rpartition(":")[2])

    async def stop(self):
        await self._running.aclose()

    async def restart(self, **changed_settings):
        await self.stop()
        await self.start(**changed_settings)

    async def operator(self, name="boss"):
        """Create an operator's account if need be, and return its name."""
        if name not in self.tokens:
            await self.account(name)
            self.sql("UPDATE accounts SET role = 'operator' WHERE name = :name", name=name)
        return name

    async def admin(self, method, path, body=None, **arguments):
        """Make an operator's request, which must succeed, and return its JSON."""
        answer = await self.try_admin(method, path, body, **arguments)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    async def try_admin(self, method, path, body=None, **arguments):
        """Make an operator's request, and return the response."""
        return await self.http(method, f"/admin{path}", body, by=await self.operator(), **arguments)

    def sql(self, statement, **parameters):
        """Run a statement on the server's database, and return its rows if it has any."""
        with for_writing(self.engine).begin() as db:
            result = db.execute(text(statement), parameters)
            return result.all() if result.returns_rows else None

    @contextmanager
    def without_table(self, table):
        """Make every use of that table fail during the block."""
        self.sql(f"ALTER TABLE {table} RENAME TO away")
        yield
        self.sql(f"ALTER TABLE away RENAME TO {table}")
