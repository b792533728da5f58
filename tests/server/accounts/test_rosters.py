import csv

import pytest

from duelhall_protocol import Refusal
from duelhall_server.accounts.roster_files import MOST_BYTES, Person, read_roster

PEOPLE = [
    Person("Élève Un", "one@example.org", "007"),
    Person("Two, Student", "two@example.org", "8"),
]
CLEAN = 'name,email,id\nÉlève Un,one@example.org,007\n"Two, Student",two@example.org,8\n'


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Class list,,\n\n" + CLEAN + ",,\n\n",
        "sep=;\nStudent ID;E-Mail;Full Name;Grade\n"
        "007;one@example.org;Élève Un;A\n8;two@example.org;Two, Student\n",
        "Name\tEmail address\tID\n E\u0301le\u0300ve\u00a0 Un \tone@example.org\t007\n"
        "Two, Student\ttwo@example.org\t8",
        "First name,Surname,Email,ID number\nÉlève,Un,one@example.org,007\n"
        '"Two,",Student,two@example.org,8',
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(text):
    assert read_roster(text.encode()) == PEOPLE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither text nor"),
        (b"Wer,Wo\nOne,here", "none of its headings is known.*'Wer', 'Wo'.*--name-column"),
        (b"", "needs a header"),
        (b"one,one@example.org", "needs a header"),
        (b"name,email\n", "nobody under"),
        (b"name\nTwo, Student", "row 2 has more cells"),
        (b"name,id,email\nOne,one@example.org", "row 2 has fewer cells"),
        (b'name,email\n"One,one@example.org\nTwo,two@example.org', "row 2 has a stray quotation"),
        (b"name,email\nOne,a@example.org\nTwo,A@example.org", "rows 2 and 3"),
        (b"name\nSame\nsame", "give namesakes an email"),
        (b"name,email\none@example.org,One", "not an email"),
        (b"name,id\nOne,1.23457E+11", "rounded"),
        (b"name,student\nOne,Two", "mean the same"),
        (b"id\n" + "\n".join(map(str, range(5001))).encode(), "5000 people"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ambiguous_one_is_refused_by_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read_roster(content)


async def register(server, name, invitation=None):
    return await server.http(
        "POST", "/accounts", {"name": name, "password": "long enough", "invitation": invitation}
    )


async def invitations(server, text=CLEAN, group="class"):
    people = (await server.admin("POST", f"/groups/{group}", content=text.encode()))["people"]
    return [person["invitation"] for person in people]


async def test_registration_is_open_by_invitation_or_closed(server):
    first, second = await invitations(server)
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
    codes = await invitations(server)
    assert (await register(server, "walk-in")).status_code == 429
    assert [
        (await register(server, f"student{n}", code)).status_code for n, code in enumerate(codes)
    ] == [201, 201]


async def test_importing_again_adds_only_the_new_people(server):
    first, second = await invitations(server)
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
    codes = await invitations(server)
    assert await invitations(server, CLEAN.replace("007", "7").replace("two@", "2@")) == codes
    for again in ("id,name,email\n7,Abe,abe@example.org", "id,email\n8,one@example.org"):
        answer = await server.try_admin("POST", "/groups/class", content=again.encode())
        assert "who is on the roster?" in answer.json()["message"]


async def test_a_group_is_who_may_enter(server):
    first, second = await invitations(server)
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
    (code,) = await invitations(server, "name\n=1+1")
    text = (await server.try_admin("GET", "/groups/class/export")).content.decode("utf-8-sig")
    (row,) = csv.DictReader(text.splitlines())
    assert (row["name"], row["link"]) == ("'=1+1", f"{server.url}/join#{code}")


async def test_a_roster_may_be_larger_than_other_bodies_up_to_its_limit(server):
    rows = "".join(f"Student {number},{'x' * 100}\n" for number in range(1000))
    assert len(await invitations(server, "name,remarks\n" + rows)) == 1000
    answer = await server.try_admin("POST", "/groups/class", content=b"x" * (MOST_BYTES + 1))
    assert answer.status_code == 413 and str(MOST_BYTES) in answer.json()["message"]
