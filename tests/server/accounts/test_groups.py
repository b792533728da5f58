"""A group has one roster, however its name is spelt and however often it is imported."""

from sqlalchemy import insert

from duelhall_server.accounts import roster_store
from duelhall_server.db.schema import roster

CLASS = b"name,email\nOrla Quill,oq@example.edu\nTeo Varga,tv@example.edu\n"


async def join(server, name, invitation):
    await server.account(name)
    return await server.http("POST", "/me/groups", {"invitation": invitation}, by=name)


async def test_a_group_s_name_is_the_same_in_any_case(server):
    first = await server.admin("POST", "/groups/CS101", content=CLASS)
    again = await server.admin("POST", "/groups/cs101", content=CLASS + b"New,new@example.edu")
    assert (again["group"], again["added"], again["people"][:2]) == ("CS101", 1, first["people"])
    await server.admin("DELETE", f"/groups/Cs101/{first['people'][0]['id']}")
    assert (await server.admin("GET", "/groups/cS101"))["people"] == again["people"][1:]
    assert (await server.admin("GET", "/groups"))["groups"] == [
        {"name": "CS101", "people": 2, "joined": 0}
    ]


async def test_two_stored_spellings_are_one_group_that_loses_nobody(server):
    orla, _ = (await server.admin("POST", "/groups/CS101", content=CLASS))["people"]
    entry = {"group_name": "cs101", "reference": ""}
    doubles = [
        entry | {"name": "Orla Quill", "email": "oq@example.edu", "invitation": "second"},
        entry | {"name": "Late", "email": "late@example.edu", "invitation": "late"},
    ]
    await server.application.database.write(lambda db: db.execute(insert(roster), doubles))
    assert (await join(server, "orla", "second")).json() == {"group": "CS101"}
    assert (await join(server, "orla", orla["invitation"])).status_code == 403
    again = await server.admin("POST", "/groups/cs101", content=CLASS)
    assert (again["added"], len(again["people"])) == (0, 4)
    assert (await server.admin("GET", "/groups"))["groups"] == [
        {"name": "CS101", "people": 3, "joined": 1}
    ]
    absent = await server.application.database.read(
        roster_store.absent_members, ["cs101", "CS101"], {"orla"}
    )
    assert [member.name for member in absent] == ["Teo Varga", "Late"]


async def test_someone_who_deleted_their_account_is_invited_again_once(server):
    orla, _ = (await server.admin("POST", "/groups/class", content=CLASS))["people"]
    await join(server, "orla", orla["invitation"])
    assert (
        await server.http("POST", "/me/deletion", {"password": "long enough"}, by="orla")
    ).is_success
    answers = [await server.admin("POST", "/groups/class", content=CLASS) for _ in range(2)]
    assert [answer["added"] for answer in answers] == [1, 0]
    old, _, new = answers[1]["people"]
    assert (old["name"], old["account_deleted"], old["invitation"]) == ("Orla Quill", True, None)
    assert (new["name"], new["account_deleted"]) == ("Orla Quill", False)
    assert ",(deleted)," in (await server.try_admin("GET", "/groups/class/export")).text
    assert (await join(server, "orla-again", new["invitation"])).status_code == 200
    assert (await server.admin("GET", "/groups"))["groups"] == [
        {"name": "class", "people": 2, "joined": 1}
    ]


async def test_taking_the_id_from_another_column_invites_nobody_twice(server):
    canvas = b'Student,ID,SIS User ID\n"Quill, Orla",4101,S900101'
    first = await server.admin("POST", "/groups/class?id_column=ID", content=canvas)
    again = await server.admin("POST", "/groups/class", content=canvas)
    assert first["columns"] == {"name": "Student", "id": "ID"}
    assert again["people"] == [first["people"][0] | {"reference": "S900101"}]
    assert first["people"][0]["reference"] == "4101"


async def test_a_curly_apostrophe_makes_no_second_person(server):
    await server.admin("POST", "/groups/class", content=b"name\nOrla O'Quill")
    again = await server.admin("POST", "/groups/class", content="name\nOrla O\u2019Quill".encode())
    assert again["added"] == 0


async def test_importing_again_corrects_a_name_s_letters(server):
    for name in ("Gergõ Nagy", "Gergő Nagy"):
        answer = await server.admin("POST", "/groups/class", content=f"name,id\n{name},7".encode())
    assert [person["name"] for person in answer["people"]] == ["Gergő Nagy"]
