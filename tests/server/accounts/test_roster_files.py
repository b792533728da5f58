"""Rosters as spreadsheets and learning platforms save them."""

import tomllib
from importlib.resources import files

import pytest

from duelhall_protocol import Refusal
from duelhall_server.accounts.roster_files import Person, read_roster_file
from tests.support.rosters import read_roster
from tests.support.workbooks import book_of, edited, inflated, saved, with_last_row, workbook

ORLA = Person("Orla Quill", "oq@example.edu", "900101")
PEOPLE = [
    Person("Élève Un", "one@example.org", "007"),
    Person("Two, Student", "two@example.org", "8"),
]
PLAIN_ROSTER = 'name,email,id\nÉlève Un,one@example.org,007\n"Two, Student",two@example.org,8\n'
ROW = "Orla,Quill,900101,oq@example.edu"
TABLE = [["Name", "Email", "Student ID"], ["Orla Quill", "oq@example.edu", 900101]]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Téo Varga", "cp1252"),
        ("Müller", "cp1252"),
        ("José Muñoz", "cp1252"),
        ("Zoë Quill", "cp1252"),
        ("Søren Kjær", "cp1252"),
        ("Niccolò Rossi", "cp1252"),
        ("Łukasz", "cp1250"),
        ("Małgorzata Dąbrowska", "cp1250"),
        ("Jiří Dvořák", "cp1250"),
        ("Олена Шевченко", "cp1251"),
        ("Γιώργος Παππάς", "cp1253"),
        ("Téo Łukasz Müller", "utf-16"),
        ("Téo Łukasz Müller", "utf-8"),
    ],
)
def test_one_name_is_enough_to_decode_it(name, encoding):
    file = read_roster_file(f"Name,Email\r\n{name},a@example.edu\r\n".encode(encoding), {})
    assert [person.name for person in file.people] == [name]
    says_so = f"read as {encoding.replace('cp', 'windows-')}" in " ".join(file.report())
    assert says_so == encoding.startswith("cp")


@pytest.mark.parametrize(
    ("name", "encoding", "code_page", "read_as"),
    [
        ("Gergő Fűr", "cp1250", "windows-1250", "windows-1250"),
        ("Téo Müller", "mac-roman", "macintosh", "macintosh"),
        ("Gergő Fűr", "utf-8", "windows-1252", None),
        ("Gergő Fűr", "utf-16", "windows-1252", None),
    ],
)
def test_a_named_code_page_is_taken_unless_the_text_is_unicode(name, encoding, code_page, read_as):
    file = read_roster_file(f"Name\n{name}".encode(encoding), {}, code_page)
    assert ([person.name for person in file.people], file.code_page) == ([name], read_as)


@pytest.mark.parametrize(
    "text",
    [
        f"First name,Last name,ID number,Email address,Groups\n{ROW},A",
        f"Vorname,Nachname,ID-Nummer,E-Mail-Adresse\n{ROW}",
        f"Vorname,Name,Matrikelnummer,E-Mail,Benutzername\n{ROW},oq",
        f"Prénom,Nom,Numéro d\u2019identification,Adresse de courriel\n{ROW}",
        f"Nombre,Apellido(s),Número de ID,Dirección de correo\n{ROW}",
        f"Nome,Cognome,Matricola,Indirizzo email\n{ROW}",
        f"Nome,Sobrenome,Número de identificação,Endereço de e-mail\n{ROW}",
        f"Voornaam,Achternaam,Studentnummer,E-mailadres\n{ROW}",
        f"Imię,Nazwisko,Nr albumu,E-mail\n{ROW}",
        f"Křestní jméno,Příjmení,Osobní číslo,E-mailová adresa\n{ROW}",
        "Name,Email,Student ID\nOrla Quill,oq@example.edu,900101.0",
        f"First,Last,Student #,Username\n{ROW}",
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
        "#900101,#oq,Quill,Orla,oq@example.edu,#",
        "Student,ID,SIS User ID,SIS Login ID\nOrla Quill,4101,900101,oq@example.edu",
        "Student,ID,SIS User ID,SIS Login ID\nOrla Quill,900101,,oq@example.edu",
        'Timestamp,"Any\nwishes?",Email Address,Your name,Student number\n'
        "10/1/2026 9:00:00,,oq@example.edu,Orla Quill,900101",
        "ID,Start time,Email,Name,What is your student number?\n"
        "1,9:00,oq@example.edu,Orla Quill,900101",
    ],
)
def test_headings_of_platforms_and_languages(text):
    assert read_roster(text.encode()) == [ORLA]


def test_no_heading_stands_for_two_fields_or_ranks():
    table = files("duelhall_server.accounts").joinpath("roster_headings.toml").read_text("utf-8")
    for field, ranks in tomllib.loads(table).items():
        for heading in ",".join(ranks).split(","):
            content = f"{heading.strip()}\na@example.edu".encode()
            assert field in read_roster_file(content, {}).columns, heading


def test_a_surname_that_begins_like_the_first_name_keeps_both():
    assert read_roster(b"Vorname,Name\nJan,Jansen")[0].name == "Jan Jansen"


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        (
            "Student,ID,SIS User ID,SIS Login ID,Quiz\n,,,,Manual Posting\n"
            "    Points Possible,,,,10\n"
            f'Orla Quill,41,900101,oq@example.edu,9\n"Student, Test",42,,{"3f" * 20},',
            {2: "no name, email or id", 3: "points", 5: "test student"},
        ),
        (
            "Last Name\tFirst Name\tUsername\tStudent ID\nQuill\tOrla\toq\t900101\n"
            "Varga_PreviewUser\tTeo\ttv_previewuser\t",
            {3: "test student"},
        ),
        (
            "Last Name,First Name,Email Address,Essay\nDate,,,1 Oct\nPoints,,,100\n"
            "Class average,,,90\nQuill,Orla,oq@example.edu,90\nVarga,Teo,,",
            {2: "points", 3: "points", 4: "points", 6: "neither an email nor an id"},
        ),
        (
            "1. Summary\nMeeting title\tWeek 1\n\n2. Participants\nName\tFirst Join\tEmail\tRole\n"
            "Orla Quill\t9:00\toq@example.edu\tAttendee\n\n3. In-Meeting Activities\n"
            "Name\tJoin Time\tEmail\tRole\nOrla Quill\t9:00\toq@example.edu\tAttendee",
            {8: "one cell", 9: "repeats the header", 10: "repeats row 6"},
        ),
    ],
    ids=["Canvas", "Blackboard", "Classroom", "Teams"],
)
def test_rows_that_are_no_students_are_skipped_by_number_and_reason(text, skipped):
    file = read_roster_file(text.encode("utf-16"), {})
    assert [person.name for person in file.people] == ["Orla Quill"]
    assert [one.row for one in file.skipped] == list(skipped)
    assert all(skipped[one.row] in one.reason for one in file.skipped)


def test_columns_can_be_named_or_left_out():
    content = b"My class\nWer;Post;ID;Kennung\nOrla Quill;oq@example.edu;1;900101"
    named = {"name": "wer", "email": "Post", "id": "Kennung"}
    assert list(read_roster_file(content, named).people) == [ORLA]
    assert read_roster_file(content, {"name": "Wer", "id": ""}).columns == {"name": "Wer"}
    with pytest.raises(Refusal, match="no column 'Who'; its headings are 'Wer', 'Post'"):
        read_roster_file(content, {"name": "Who"})


def test_a_workbook_s_ids_read_as_they_are_shown():
    book = book_of([["Class list"], [], ["id", "name"], [900101, "A"], [42, "B"], ["007"]])
    book.active["A5"].number_format = "000000"
    content = edited(saved(book), lambda xml: xml.replace(b">900101<", b">900101.0<"))
    assert [person.reference for person in read_roster(content)] == ["900101", "000042", "007"]


def test_the_sheet_with_the_people_is_found_and_named():
    book = book_of([["Notes"]], [TABLE[0], ["Old", "old@example.edu", 1]], TABLE)
    book["Sheet2"].sheet_state = "hidden"
    file = read_roster_file(saved(book), {})
    assert (list(file.people), file.sheet) == ([ORLA], "Sheet3")


def test_a_workbook_that_understates_its_size_loses_no_row():
    content = edited(workbook(TABLE), lambda xml: xml.replace(b'ref="A1:C2"', b'ref="A1:A1"'))
    assert read_roster(content) == [ORLA]


def with_entity(xml):
    return b'<!DOCTYPE a [<!ENTITY e "Orla">]>' + xml.replace(b"Orla", b"&e;")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda book: inflated(book, 9 * 2**20), "8388608 bytes once unpacked"),
        (lambda book: with_last_row(book, 10**12), "2000000 cells"),
        (lambda book: book[:-200], "not a whole .xlsx"),
        (lambda book: edited(book, lambda xml: xml[:-99]), "not a whole .xlsx"),
        (lambda book: edited(book, with_entity), "not a whole .xlsx"),
        (lambda _: workbook([["id"], [1234567890123450000]]), "row 2: a spreadsheet has rounded"),
    ],
)
def test_a_bad_workbook_is_refused_by_cause(make, cause):
    with pytest.raises(Refusal, match=cause):
        read_roster(make(workbook(TABLE)))


@pytest.mark.parametrize(
    "text",
    [
        PLAIN_ROSTER,
        "\ufeff" + PLAIN_ROSTER.replace("\n", "\r\n"),
        PLAIN_ROSTER.replace("\n", "\r"),
        "Class list,,\n\n" + PLAIN_ROSTER + ",,\n\n",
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
def test_an_ambiguous_roster_is_refused_by_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read_roster(content)
