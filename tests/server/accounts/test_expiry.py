"""Unused tokens expire, and guests who never played are deleted."""

import shutil
from datetime import timedelta

from sqlalchemy import insert, select, update

from duelhall_server.accounts import guest_store
from duelhall_server.core.times import utc_now
from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_existing
from duelhall_server.db.schema import accounts, actions, invitations, tokens
from tests.support.scenarios import new_guest
from tests.support.wire import concede, eventually


def last_uses(server):
    with server.engine.connect() as db:
        return dict(db.execute(select(accounts.c.name, tokens.c.used_at).join(tokens)).all())


def backdate(server, **time):
    """Make every account and every last use of a token that old, and return the time."""
    then = utc_now() - timedelta(**time)
    with for_writing(server.engine).begin() as db:
        db.execute(update(accounts).values(created_at=then))
        db.execute(update(tokens).values(created_at=then, used_at=then))
    return then


async def test_people_s_and_guests_tokens_lapse_and_bots_do_not(server):
    await server.bot_account("robot", owner="one")
    guest = await new_guest(server)
    backdate(server, days=91)
    for name in ("one", guest):
        refused = await server.http("GET", "/me", by=name)
        assert refused.status_code == 401 and "has lapsed" in refused.json()["message"]
        socket = await server.socket()
        assert await socket.refused("hello", token=server.tokens[name]) == "unauthorized"
    await server.connect("robot")
    again = await server.http("POST", "/login", {"name": "one", "password": "long enough"})
    server.tokens["one"] = again.json()["token"]
    assert (await server.get("/me", by="one"))["name"] == "one"


async def test_a_use_renews_a_token_and_is_stored_at_most_once_an_hour(server):
    await server.account("one")
    then = backdate(server, days=89)
    await server.get("/me", by="one")

    async def renewed():
        return last_uses(server)["one"] > then + timedelta(days=88)

    await eventually(renewed)
    await server.application.expiry.recording.wait_idle()
    then = backdate(server, minutes=50)
    await server.get("/me", by="one")
    await server.application.expiry.recording.run_now()
    assert last_uses(server)["one"] == then


async def test_a_socket_that_stays_open_is_a_use(start_server):
    server = await start_server(guest_idle_ms=1000)  # So that the periodic tasks run often.
    await server.connect("present")
    await server.account("absent")
    then = backdate(server, days=89)

    async def renewed():
        return last_uses(server)["present"] > then

    await eventually(renewed)
    assert last_uses(server)["absent"] == then


async def test_only_a_guest_who_has_no_game_and_stays_away_is_deleted(server):
    idle, played, returning, banned = [await new_guest(server) for _ in range(4)]
    await concede(await server.connect(played), await server.connect("member"))
    await server.http("POST", "/invitations", {"game": "arcomage"}, by=idle)
    await server.http("PATCH", "/settings", {"publish_notes": True}, by=idle)
    await server.admin("PUT", f"/accounts/{banned}/ban", {"reason": "a test"})
    await server.restart()
    await server.application.expiry.sweeping.run_now()  # So that the sweep at the start is over.
    backdate(server, days=31)
    await server.get("/me", by=returning)
    new = await new_guest(server)
    await server.application.expiry.sweeping.run_now()
    left = {name for (name,) in server.sql("SELECT name FROM accounts")}
    assert left == {played, returning, banned, new, "member", "boss"}
    assert (await server.http("GET", "/me", by=idle)).status_code == 401

    backdate(server, days=31)
    await server.restart()

    async def swept_at_the_start():
        return (await server.http("GET", f"/players/{new}")).status_code == 404

    await eventually(swept_at_the_start)


async def test_a_guest_is_kept_while_its_correspondence_invitation_is_open(server):
    guest = await new_guest(server)
    await server.http("POST", "/invitations", {"game": "arcomage", "clock": {"days": 1}}, by=guest)
    await server.application.expiry.recording.run_now()
    then = backdate(server, days=31)
    await server.application.expiry.sweeping.run_now()
    assert server.sql("SELECT name FROM accounts") == [(guest,)]
    with for_writing(server.engine).begin() as db:
        db.execute(update(invitations).values(expires_at=then))
    await server.application.expiry.sweeping.run_now()
    assert server.sql("SELECT name FROM accounts") == []


def test_the_search_for_guests_does_not_read_a_table_once_for_each(migrated_file, tmp_path):
    """It runs every hour, and no export or checkpoint can run meanwhile."""
    guest = {"kind": "human", "role": "player", "guest": True}
    url = f"sqlite:///{shutil.copy(migrated_file, tmp_path)}"
    with open_existing(url) as engine, engine.begin() as db:
        db.execute(
            insert(accounts).values(guest), [{"name": n, "folded_name": n} for n in range(200)]
        )
        ban = {"action": "ban", "account_id": 1, "details": {}}
        db.execute(insert(actions), [ban] * 200)
        steps = []
        db.connection.driver_connection.set_progress_handler(lambda: steps.append(1), 1)
        assert len(guest_store.abandoned(db, utc_now() + timedelta(days=1))) == 199
        assert len(steps) < 200 * 200
