"""Deletion, revocation and invitation links, on PostgreSQL, on nodes and behind Compose's TLS."""

import csv
import io
import itertools

import psycopg
import pytest

from tests.support.certificates import Authority, SecureSite
from tests.support.compose import Stack, configure, copy_checkout
from tests.support.docs import code_block
from tests.support.nodes import Nodes
from tests.support.server import Server
from tests.support.wire import start_match

pytestmark = pytest.mark.slow

REFUSED = 1008
_numbers = itertools.count()


def new_names(*names):
    """The Compose stack serves several tests, so no name is used twice."""
    return [f"{name}{next(_numbers)}" for name in names]


@pytest.fixture(scope="module")
def stack(tmp_path_factory, postgres, migrated_template):
    """The profiles `cluster` and `tls` together: two proxies, two nodes and NATS."""
    folder = tmp_path_factory.mktemp("compose")
    copy_checkout(folder)
    authority = Authority(folder)
    authority.issue("127.0.0.1")
    steps = code_block("POSTGRES_PASSWORD="), code_block("cluster.env")
    configure(folder, *steps)
    with postgres.database(migrated_template) as db, Stack(folder, postgres, db) as stack:
        stack.up("nats", "server", "second")
        stack.up("proxy", "tls")
        yield stack.localize("https://127.0.0.1:8443"), authority.client_context(), db


@pytest.fixture(params=["compose", "postgresql", "nodes"])
def deployment(request, postgres, migrated_template):
    if request.param == "compose":
        url, context, db = request.getfixturevalue("stack")
        site = SecureSite(url, context)
        site.db = db
        yield site
        return
    with postgres.database(migrated_template) as db:
        is_alone = request.param == "postgresql"
        yield Server(db) if is_alone else Nodes(db, request.getfixturevalue("nats").url)


@pytest.fixture
async def site(deployment):
    async with deployment as site:
        yield site


async def make_operator(site, name):
    await site.account(name)
    with psycopg.connect(site.db) as db:
        db.execute("UPDATE accounts SET role = 'operator' WHERE name = %s", [name])


async def tabs_of(site, name):
    """Two sockets, which are on two nodes where there are two."""
    return [await site.connect(name) for _ in range(2)]


async def is_signed_out(site, name):
    """By every node, on HTTP and on the socket."""
    urls = [node.url for node in getattr(site, "nodes", [site, site])]
    statuses = {(await site.http("GET", "/me", by=name, url=url)).status_code for url in urls}
    sockets = [await site.socket(name=name) for _ in urls]
    codes = {await socket.refused("hello", token=site.tokens[name]) for socket in sockets}
    return (statuses, codes) == ({401}, {"unauthorized"})


async def test_deleting_an_account_ends_its_sockets_bots_matches_and_invitations(site):
    leaver, rival, robot = new_names("leaver", "rival", "robot")
    tabs, other = await tabs_of(site, leaver), await site.connect(rival)
    bot = await site.bot(robot, leaver)
    matches = [(await start_match(each, other))[1][0]["match"] for each in (tabs[0], tabs[0], bot)]
    invitation = (await site.http("POST", "/invitations", {"game": "checkers"}, by=leaver)).json()
    await other.must("attend", invitation=invitation["id"])

    deleted = await site.http("POST", "/me/deletion", {"password": "long enough"}, by=leaver)

    assert deleted.status_code == 204
    assert [await socket.close_code() for socket in (*tabs, bot)] == [REFUSED] * 3
    assert await is_signed_out(site, leaver) and await is_signed_out(site, robot)
    for match in matches:
        assert (await other.ending(match))["result"]["reason"] == "resignation"
        shown = (await site.http("GET", f"/matches/{match}", by=rival)).raise_for_status().text
        assert leaver not in shown and robot not in shown
    await other.expect("invitation_closed", invitation=invitation["id"], reason="withdrawn")
    assert await other.refused("attend", invitation=invitation["id"]) == "not_found"
    again = await site.http("POST", "/login", {"name": leaver, "password": "long enough"})
    assert again.status_code == 401


async def test_a_revoked_token_loses_its_sockets_and_the_others_keep_theirs(site):
    owner, robot = new_names("owner", "robot")
    old_tabs, bot = await tabs_of(site, owner), await site.bot(robot, owner)
    site.tokens["old"] = site.tokens[owner]
    login = await site.http("POST", "/login", {"name": owner, "password": "long enough"})
    site.tokens[owner] = login.json()["token"]
    new_tabs = await tabs_of(site, owner)

    assert (await site.http("POST", "/logout", by="old")).status_code == 204
    assert [await tab.close_code() for tab in old_tabs] == [REFUSED] * 2
    assert await is_signed_out(site, "old")
    await bot.rest()

    assert (await site.http("DELETE", f"/bots/{robot}/tokens", by=owner)).status_code == 204
    assert await bot.close_code() == REFUSED and await is_signed_out(site, robot)
    for tab in new_tabs:
        await tab.rest()


async def test_a_roster_s_link_leads_back_to_the_server_and_works_once(site):
    teacher, group, student, thief = new_names("teacher", "class", "student", "thief")
    await make_operator(site, teacher)
    roster = b"name,email\nAda,ada@example.org\n"
    (
        await site.http("POST", f"/admin/groups/{group}", by=teacher, content=roster)
    ).raise_for_status()
    export = await site.http("GET", f"/admin/groups/{group}/export", by=teacher)
    (row,) = csv.DictReader(io.StringIO(export.content.decode("utf-8-sig")))
    page, _, code = row["link"].partition("#")
    assert page == f"{site.url}/join"

    async def join(name):
        body = {"name": name, "password": "long enough", "invitation": code}
        return (await site.http("POST", "/accounts", body)).is_success

    assert [await join(student), await join(thief)] == [True, False]
    (member,) = (await site.get(f"/admin/groups/{group}", by=teacher))["people"]
    assert member["account"] == student


async def test_an_invitation_to_a_game_starts_one_match_or_is_withdrawn(site):
    host, friend, late = [await site.connect(name) for name in new_names("host", "friend", "late")]
    taken, withdrawn, orphaned = [
        (await site.http("POST", "/invitations", {"game": "checkers"}, by=host.name)).json()["id"]
        for _ in range(3)
    ]
    assert (await site.get(f"/invitations/{taken}"))["host"] == host.name
    await friend.must("attend", invitation=taken)
    await host.expect("notice", code="invitation_accepted")
    await host.must("attend", invitation=taken)
    first, second = [await each.expect("state", challenge=taken) for each in (host, friend)]
    assert first["match"] == second["match"] == (await site.get(f"/invitations/{taken}"))["match"]
    assert await late.refused("attend", invitation=taken) == "not_found"

    await late.must("attend", invitation=withdrawn)
    assert (await site.http("DELETE", f"/invitations/{withdrawn}", by=host.name)).status_code == 204
    await late.expect("invitation_closed", invitation=withdrawn, reason="withdrawn")

    await late.must("attend", invitation=orphaned)
    await make_operator(site, friend.name)
    await site.http("PUT", f"/admin/accounts/{host.name}/ban", {"reason": "spam"}, by=friend.name)
    await late.expect("invitation_closed", invitation=orphaned, reason="withdrawn")
    assert await late.refused("attend", invitation=orphaned) == "not_found"
