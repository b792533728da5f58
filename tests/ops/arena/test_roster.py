"""Whose a submission is, by a roster."""

from pathlib import Path

import pytest

from duelhall_ops.arena.lms import find_uploads
from duelhall_ops.arena.roster import Roster
from duelhall_ops.arena.submissions import Submission

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Quiz
    Points Possible,,,,10
"Quill, Orla",4101,S900101,oquill@example.edu,4102
"Varga, Téo",4102,S900102,tvarga@example.edu,9
"Lee, Sam",4103,S900103,slee1@example.edu,9
"Lee, Sam",4104,S900104,slee2@example.edu,9
"""


def assign(tmp_path, *files, roster=CANVAS):
    (tmp_path / "roster.csv").write_text(roster, "utf-8")
    students = {each.path.name: each.student for each in find_uploads(list(map(Path, files)))}
    submissions = [Submission(file, student=students.get(file)) for file in files]
    attendance = Roster(tmp_path / "roster.csv", {}).assign(submissions)
    return [each.person and each.person.reference for each in submissions], attendance


@pytest.mark.parametrize(
    ("file", "whose"),
    [
        ("s900101.py", "S900101"),
        ("hw2_S900101_minimax.zip", "S900101"),
        ("oquill.py", "S900101"),
        ("oquill_bot_v2.py", "S900101"),
        ("oquill@example.edu", "S900101"),
        ("OrlaQuill.java", "S900101"),
        ("varga-teo-alphabeta.cpp", "S900102"),
        ("vargateo_LATE_4102_90011_bot.py", "S900102"),
        ("leesam_LATE_4104_90011_bot.py", "S900104"),
        ("Téo Varga_4101_assignsubmission_file_", "S900102"),
        ("4101-77 - Teo Varga - Mar 1, 2027 517 PM", "S900102"),
        ("Lab 2_slee1_attempt_2027-03-01-17-00-00_bot.py", "S900103"),
        ("sam_lee_S900104.py", "S900104"),
        ("sam_lee.py", None),
        ("orla.py", None),
        ("oquill_tvarga.py", None),
        ("orla_quill_S900102.py", None),
        ("quillorla_LATE_4102_90011_bot.py", None),
    ],
)
def test_a_submission_is_matched_by_id_email_or_name_and_never_guessed(tmp_path, file, whose):
    assert assign(tmp_path, file)[0] == [whose]


def test_it_says_who_is_in_doubt_and_who_has_handed_in_nothing(tmp_path):
    _, attendance = assign(tmp_path, "oquill.py", "sam_lee.py", "stranger.py")
    assert {person.reference: note for person, note in attendance.absent.items()} == {
        "S900102": "has handed in nothing",
        "S900103": "may have handed in 'sam_lee.py'",
        "S900104": "may have handed in 'sam_lee.py'",
    }
    said = "\n".join(attendance.remarks)
    assert "'stranger.py' matches nobody" in said and "'sam_lee.py' could be from Lee, Sam" in said


def test_two_students_of_one_name_are_not_both_the_one_on_the_roster(tmp_path):
    files = [f"Orla Quill_{number}_assignsubmission_file_" for number in (11, 12)]
    people, attendance = assign(tmp_path, *files)
    assert people == [None, None] and "different students" in attendance.remarks[0]


def test_a_user_name_matches_where_the_roster_has_a_student_number_too(tmp_path):
    roster = "Last Name,First Name,Username,Student ID\nQuill,Orla,oq7,900101\n"
    file = "Lab_oq7_attempt_2027-03-01-17-00-00_bot.py"
    assert assign(tmp_path, file, roster=roster)[0] == ["900101"]
