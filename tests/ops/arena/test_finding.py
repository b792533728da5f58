"""Which files in a folder or a download become whose package."""

import sys

import pytest

from duelhall import DuelhallError
from duelhall_ops.arena.finding import find_submissions
from duelhall_ops.arena.roster import Roster
from tests.ops.arena.classes import bot, config_for, write_files, zipped

OLD, NEW, OTHER = (bot(top=f"# {word}") for word in ("old", "new", "other"))
CPP = "int main() {}"


def find(source, is_check=False, **changes):
    """Return each submission's files or rejection by its name, and all that was announced."""
    said = []
    found = find_submissions(config_for(source, **changes), said.append, is_check=is_check)
    return {
        each.file: each.rejection or {k: data.decode() for k, data in each.package.files.items()}
        for each in found
    }, "\n".join(said)


@pytest.fixture(params=["folder", "zip", "wrapped zip"])
def download(request, tmp_path):
    def write(files):
        if request.param == "folder":
            return write_files(tmp_path / "class", files)
        top = "hw 1/" if request.param == "wrapped zip" else ""
        content = zipped({top + name: text for name, text in files.items()} | {"__MACOSX/._a": ""})
        return write_files(tmp_path, {"class.zip": content}) / "class.zip"

    return write


def test_each_file_folder_or_zip_is_one_entrant_with_only_its_own_files(download):
    nosy = bot(top="import rival; open('rival.py'); open('folder/bot.py')")
    found, _ = find(
        download(
            {
                "nosy.py": nosy,
                "rival.py": OTHER,
                "fast.cpp": CPP,
                "folder/bot.py": NEW,
                "folder/weights.json": "[]",
                "packed.zip": zipped({"mine/bot.py": OLD, "mine/w.txt": "1"}),
                ".DS_Store": "",
            }
        )
    )
    assert found == {
        "fast.cpp": {"fast.cpp": CPP},
        "folder": {"bot.py": NEW, "weights.json": "[]"},
        "nosy.py": {"nosy.py": nosy},
        "packed.zip": {"bot.py": OLD, "w.txt": "1"},
        "rival.py": {"rival.py": OTHER},
    }


def test_what_is_no_submission_has_its_cause(tmp_path):
    files = {"essay.pdf": "", "weights.json": "", "cut.zip": "PK", "two/a.py": OLD, "two/b.py": NEW}
    write_files(tmp_path, files | {"earlier/arena.db": "x", "earlier/logs/a.log": ""})
    (tmp_path / "empty").mkdir()
    found, said = find(tmp_path)
    assert "not a .py or .rules file" in found.pop("essay.pdf")
    assert "begin its name with _" in found.pop("weights.json")
    assert "damaged" in found.pop("cut.zip")
    assert "several bots" in found.pop("two")
    assert "empty folder" in found.pop("empty")
    assert not found and "'earlier' is no submission" in said


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_no_link_is_followed_out_of_a_submission(tmp_path):
    folder = write_files(tmp_path / "class", {"rival.py": OTHER, "inner/bot.py": NEW})
    write_files(tmp_path, {"canary/bot.py": OLD})
    (folder / "copy.py").symlink_to("rival.py")
    (folder / "inner/data.txt").symlink_to("../rival.py")
    (folder / "outer").symlink_to(tmp_path / "canary")
    (folder / "Orla Quill_12_assignsubmission_file_").symlink_to(tmp_path / "canary")
    (folder / "_canary.py").symlink_to(tmp_path / "canary/bot.py")
    found, said = find(folder)
    assert found.pop("rival.py") == {"rival.py": OTHER}
    assert len(found) == 4 and all("is a link" in cause for cause in found.values())
    assert "'_canary.py' is not shared" in said


def test_helpers_are_shared_but_not_old_submissions_results_or_class_lists(tmp_path):
    shared = {
        "_cards.csv": "id,name\n1,Mine\n",
        "_data/openings.txt": "b2",
        "_kit/__init__.py": OTHER,
        "_lib/maths.py": "",
    }
    withheld = {
        "_old/alice.py": OLD,
        "_last-year.zip": zipped({"a.py": OLD}),
        "_run1/arena.db": "x",
        "_grades.csv": "a,b\n",
        "_section-b.csv": "Name,Email\nOrla Quill,oquill@example.edu\n",
        "_admin/list.csv": "Name\nOrla Quill\n",
    }
    heir = "from _base import Base\nclass Heir(Base): pass"
    own = {"a.py": NEW, "b/heir.py": heir, "b/_cards.csv": "mine", ".env": "TOKEN=1"}
    base = {"_base.py": bot().replace("Mine", "Base")}
    write_files(tmp_path, shared | withheld | own | base | {"_set_aside.py": OLD})
    found, said = find(tmp_path, roster=Roster(tmp_path / "_admin/list.csv", {}))
    assert found["b"].pop("bot.toml") == 'entry = "heir.py"\n'
    assert found == {
        "a.py": shared | {"a.py": NEW},
        "b": shared | base | {"heir.py": heir, "_cards.csv": "mine"},
    }
    assert "every bot: '_cards.csv', '_data', '_kit', '_lib'." in said
    assert "name them: '_base.py', '_set_aside.py'." in said
    assert all(f"{name.partition('/')[0]!r} is not shared" in said for name in withheld)


def test_the_roster_and_the_results_in_the_folder_are_no_entrants(tmp_path):
    write_files(tmp_path, {"a.py": NEW, "list.csv": "Name\nOrla Quill\n", "out/logs/a.log": ""})
    found, _ = find(tmp_path, roster=Roster(tmp_path / "list.csv", {}), out=tmp_path / "out")
    assert found == {"a.py": {"a.py": NEW}}


READER = bot(top="import util; open('weights.json')")
RECEIPT = (
    "Name: Orla Quill (o_quill)\r\n\r\nFiles:\r\n\tOriginal filename: {}\r\n\tFilename: {}\r\n"
)
DOWNLOADS = {
    "canvas": (
        "quillorla_4101_90011_first.py",
        {
            "quillorla_4101_90012_scrap.py": "",
            "quillorla_LATE_4101_90031_bot-1.py": READER,
            "quillorla_LATE_4101_90032_util-2.py": "",
            "quillorla_LATE_4101_90033_weights-1.json": "[]",
            "quillorla_LATE_4101_90034_report.pdf": "",
            "vargatéo_4102_90020_bot.zip": zipped({"bot.py": OTHER}),
            "vargatéo_4102_text.html": "",
        },
    ),
    "brightspace": (
        "4101-77 - Orla Quill - Mar 1, 2027 1217 AM/first.py",
        {
            "4101-77 - Orla Quill - Feb 28, 2027 1159 PM/oldest.py": OLD,
            "4101-77 - Orla Quill - Mar 1, 2027 517 AM/bot.py": READER,
            "4101-77 - Orla Quill - Mar 1, 2027 517 AM/util.py": "",
            "4101-77 - Orla Quill - Mar 1, 2027 103 PM/weights.json": "[]",
            "4102-77 - Téo Varga - 2 March 2027 1717 - bot - final.zip": zipped({"bot.py": OTHER}),
            "index.html": "",
        },
    ),
    "blackboard": (
        "Lab_2_o_quill_attempt_2027-03-01-17-00-00_first.py",
        {
            "Lab_2_o_quill_attempt_2027-03-01-17-00-00.txt": "",
            "Lab_2_o_quill_attempt_2027-03-02-09-00-00.txt": RECEIPT.format(
                "weights.json", "Lab_2_o_quill_attempt_2027-03-02-09-00-00_we.json"
            ),
            "Lab_2_o_quill_attempt_2027-03-02-09-00-00_bot.py": READER,
            "Lab_2_o_quill_attempt_2027-03-02-09-00-00_util.py": "",
            "Lab_2_o_quill_attempt_2027-03-02-09-00-00_we.json": "[]",
            "Lab_2_tvarga_attempt_2027-03-01-12-00-00_bot.py": OTHER,
        },
    ),
}
EXPECTED = [{"bot.py": READER, "util.py": "", "weights.json": "[]"}, {"bot.py": OTHER}]


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_a_resubmission_replaces_the_first_under_the_original_names(download, platform):
    first, rest = DOWNLOADS[platform]
    found, said = find(download({first: OLD, **rest}))
    assert list(found.values()) == EXPECTED
    assert f"{first.partition('/')[0]!r} is replaced" in said


@pytest.mark.parametrize("joint", ["_/", "/", "_"])
def test_a_moodle_download_has_folders_or_is_flat(download, joint):
    files = {
        f"Orla Quill_11_assignsubmission_file{joint}{name}": text
        for name, text in EXPECTED[0].items()
    }
    files[f"Orla Quill_12_assignsubmission_file{joint}a.zip"] = zipped({"bot.py": OTHER})
    files[f"Orla Quill_12_assignsubmission_onlinetext{joint}onlinetext.html"] = ""
    files[f"Téo Varga_13_assignsubmission_onlinetext{joint}onlinetext.html"] = ""
    *bots, text = find(download(files))[0].values()
    assert bots == EXPECTED and "no bot" in text


def test_on_canvas_the_newer_file_wins_and_a_student_s_own_numbers_stay(tmp_path):
    files = {
        "quillorla_4101_99999_bot.py": OLD,
        "quillorla_4101_100001_bot-1.py": NEW,
        "quillorla_4101_99997_layer-1.npy": "1",
        "quillorla_4101_99998_layer-2.npy": "2",
        "vargateo_4102_90001_first.py": OLD,
        "vargateo_4102_90002_second.py": OTHER,
    }
    assert find(write_files(tmp_path, files))[0] == {
        "quillorla_4101_100001_bot-1.py": {"bot.py": NEW, "layer-1.npy": "1", "layer-2.npy": "2"},
        "vargateo_4102_90002_second.py": {"second.py": OTHER},
    }


def test_attempts_whose_order_is_unknown_are_not_guessed_at(tmp_path):
    files = {f"41-77 - Orla Quill - {day} mayo 2027 1717/a.py": OLD for day in ("", "uno")}
    [cause] = find(write_files(tmp_path, files))[0].values()
    assert "dates in its names cannot be read" in cause


@pytest.mark.parametrize(
    "names",
    [
        ["team_1_2_bot.py", "team_1_3_bot.py", "squad_2_4_bot.py"],
        ["hw_2027_0301_orla.py", "hw_2027_0302_teo.py", "lab_2027_1101_a.py", "lab_2027_1102_b.py"],
        ["a_20270301_1700_x.py", "a_20270301_1800_y.py", "b_20270301_1900_z.py"],
        ["cs_101_555_orla.py", "cs_101_555_teo.py", "ai_202_555_x.py"],
        ["group_10_101_orla.py", "group_10_102_teo.py"],
        ["bot.py", "bot-1.py", "bot_late.py", "my_LATE.py"],
    ],
)
def test_names_that_only_look_like_a_platform_s_are_not_merged(tmp_path, names):
    found, _ = find(write_files(tmp_path, dict.fromkeys(names, OLD)))
    assert found == {name: {name: OLD} for name in names}


def test_a_ladder_s_download_is_named_by_its_index(download):
    index = "\ufefffolder,bot,owner,roster_name,roster_email,roster_reference\n"
    index += "ace,ace,oq,Orla Quill,oquill@example.edu,S1\nbee,bee,tv,,,\n"
    source = download({"index.csv": index, "ace/bot.py": OLD, "bee/bot.py": NEW})
    found = find_submissions(config_for(source), print, is_check=False)
    assert [(each.file, each.person.name) for each in found] == [
        ("ace", "Orla Quill"),
        ("bee", "tv"),
    ]


def test_a_zip_that_leaves_its_folder_is_refused(tmp_path):
    write_files(tmp_path, {"class.zip": zipped({"a.py": OLD, "../b.py": OLD})})
    with pytest.raises(DuelhallError, match="leads outside"):
        find(tmp_path / "class.zip")


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": NEW, "README.md": "", "test_bot.py": "import bot"},
        {"bot.py": READER, "util.py": "", "weights.json": "[]", "train.py": ""},
        {"bot.py": bot(top="from search.tree import *"), "search/tree.py": ""},
        {"main.cpp": '#include "board.h"\n' + CPP, "board.h": "", "board.cpp": ""},
        {"Main.java": "class Main { public static void main(String[] a) {} }", "Board.java": ""},
        {"bot.toml": 'run = "python a.py"', "a.py": OLD, "b.py": NEW},
    ],
)
def test_a_check_takes_a_student_s_folder_or_zip_for_one_bot(download, files):
    source = download(files)
    assert find(source, is_check=True)[0] == {source.name: files}


@pytest.mark.parametrize(
    "other", [{"b.py": OLD}, {"b.py": "class ("}, {"b.py": ""}, {"b.cpp": CPP}, {"b/bot.py": OLD}]
)
def test_a_check_does_not_take_a_rival_for_a_helper(tmp_path, other):
    found, _ = find(write_files(tmp_path, {"a.py": NEW, **other}), is_check=True)
    assert len(found) == 2 and found["a.py"] == {"a.py": NEW}


def test_a_lone_file_is_checked_with_what_it_would_have_in_the_arena(tmp_path):
    write_files(tmp_path, {"bot.py": READER, "util.py": "", "_helper.py": ""})
    found, _ = find(tmp_path / "bot.py", is_check=True)
    assert found == {"bot.py": {"bot.py": READER, "_helper.py": ""}}


def test_a_helper_cannot_take_the_place_of_one_of_python_s_modules(tmp_path):
    found, said = find(write_files(tmp_path / "class", {"a.py": OLD, "_strptime.py": "x = 1"}))
    assert found == {"a.py": {"a.py": OLD}}
    assert "'_strptime.py' is not shared: it would take the place of" in said


def test_a_stray_manifest_does_not_make_the_class_one_bot(tmp_path):
    files = {"a.py": OLD, "b.py": NEW, "bot.toml": 'run = "cat a.py"'}
    found, _ = find(write_files(tmp_path / "class", files))
    assert (found["a.py"], found["b.py"]) == ({"a.py": OLD}, {"b.py": NEW})
