"""Importing a roster, and registering with its invitations under the server's policy."""

import csv

from duelhall_server.accounts.roster_files import MAX_ROSTER_BYTES

ROSTER = 'name,email,id\nÉlève Un,one@example.org,007\n"Two, Student",two@example.org,8\n'


async def register(server, name, invitation=None):
    return await server.http(
        "POST", "/accounts", {"name": name, "password": "long enough", "invitation": invitation}
    )


async def import_roster(server, text=ROSTER, group="class"):
    """Import a roster and return each person's invitation."""
    people = (await server.admin("POST", f"/groups/{group}", content=text.encode()))["people"]
    return [person["invitation"] for person in people]


async def test_registration_is_open_by_invitation_or_closed(server):
    first, second = await import_roster(server)
    server.tokens["guest"] = (await server.http("POST", "/guests")).json()["token"]
    await server.admin("PUT", "/registration", {"registration": "invitation"})
    await server.restart()
    upgrade = {"name": "was-guest", "password": "long enough"}
    refused = [
        await register(server, "one"),
        await register(server, "one", "wrong"),
        await server.http("POST", "/guests"),
    ]
    refused.append(await server.http("POST", "/me/registration", upgrade, by="guest"))
    assert [answer.status_code for answer in refused] == [403] * 4
    assert (await register(server, "boss", first)).status_code == 409
    server.tokens["one"] = (await register(server, "one", first)).json()["token"]
    assert "already used" in (await register(server, "again", first)).json()["message"]
    await server.admin("PUT", "/registration", {"registration": "closed"})
    assert (await register(server, "two", second)).status_code == 403
    await server.bot_account("robot", owner="one")


async def test_invitations_are_not_held_to_an_address_s_rate(start_server):
    server = await start_server(sign_up_rate="1 per hour")
    codes = await import_roster(server)
    assert (await register(server, "walk-in")).status_code == 429
    assert [
        (await register(server, f"student{n}", code)).status_code for n, code in enumerate(codes)
    ] == [201, 201]


async def test_importing_again_adds_only_the_new_people(server):
    first, second = await import_roster(server)
    await register(server, "one", first)
    again = "name,email\nRenamed,ONE@example.org\nRenamed,three@example.org\n"
    answer = await server.admin("POST", "/groups/class", content=again.encode())
    assert answer["added"] == 1 and answer["people"][1]["invitation"] == second
    assert [(p["name"], p["reference"], p["account"]) for p in answer["people"]] == [
        ("Renamed", "007", "one"),
        ("Two, Student", "8", None),
        ("Renamed", "", None),
    ]


async def test_a_corrected_row_is_the_same_person_and_row_numbers_are_refused(server):
    codes = await import_roster(server)
    assert await import_roster(server, ROSTER.replace("007", "7").replace("two@", "2@")) == codes
    for again in ("id,name,email\n7,Abe,abe@example.org", "id,email\n8,one@example.org"):
        answer = await server.try_admin("POST", "/groups/class", content=again.encode())
        assert "who is on the roster?" in answer.json()["message"]


async def test_a_group_decides_who_may_enter_a_ladder(server):
    first, second = await import_roster(server)
    await server.admin(
        "POST", "/ladders", {"name": "term", "game": "arcomage", "groups": ["class"]}
    )
    bot = await server.bot("robot", owner="member")
    assert await bot.refused("join_ladder", ladder="term") == "forbidden"
    for code, status in [(first, 200), (second, 403)]:
        assert (
            await server.http("POST", "/me/groups", {"invitation": code}, by="member")
        ).status_code == status
    await bot.must("join_ladder", ladder="term")
    member = (await server.admin("GET", "/groups/class"))["people"][0]
    await server.admin("DELETE", f"/groups/class/{member['id']}")
    await bot.expect("notice", code="dismissed")


async def test_the_invitations_export_has_links_and_no_formula(server):
    (code,) = await import_roster(server, "name\n=1+1")
    text = (await server.try_admin("GET", "/groups/class/export")).content.decode("utf-8-sig")
    (row,) = csv.DictReader(text.splitlines())
    assert (row["name"], row["link"]) == ("'=1+1", f"{server.url}/join#{code}")


async def test_a_roster_may_be_larger_than_other_bodies_up_to_its_limit(server):
    rows = "".join(f"Student {number},{'x' * 100}\n" for number in range(1000))
    assert len(await import_roster(server, "name,remarks\n" + rows)) == 1000
    answer = await server.try_admin("POST", "/groups/class", content=b"x" * (MAX_ROSTER_BYTES + 1))
    assert answer.status_code == 413 and str(MAX_ROSTER_BYTES) in answer.json()["message"]
