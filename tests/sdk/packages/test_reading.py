"""A package holds a bot's own files, whether it is read from a folder, a zip or one file."""

import os
import pickle
import shutil
from pathlib import Path

import pytest

from duelhall import BotError
from duelhall.packages import is_package_path, package_from_archive, read_package
from duelhall_protocol.bot_archives import MAX_FILES, MAX_UNPACKED_BYTES, write_archive

BOT = "from duelhall import Bot\nclass Mine(Bot):\n    def choose(self, turn): ...\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "mine", {"bot.py": BOT, "data/weights.json": "[]"})
    (tmp_path / "canary.txt").write_text("not the bot's")
    return tmp_path / "mine"


def test_a_folder_and_its_zip_are_the_same_bot_without_litter(folder, tmp_path):
    litter = [".env", ".git/config", "env/pyvenv.cfg", "env/a.py", "target/a", "data/.DS_Store"]
    write(folder, dict.fromkeys([*litter, "duelhall-faults/1.json", "duelhall.db-wal"], BOT))
    archive = Path(shutil.make_archive(tmp_path / "mine", "zip", tmp_path, "mine"))
    package = read_package(folder)
    assert list(package.files) == ["bot.py", "data/weights.json"]
    assert (package.manifest.entry, package.is_program) == ("bot.py", False)
    assert read_package(archive).digest == package.digest


def test_a_package_is_a_value_that_changes_with_any_file(folder):
    package = read_package(folder)
    assert {pickle.loads(pickle.dumps(package)), read_package(folder)} == {package}
    write(folder, {"data/weights.json": "{}"})
    assert read_package(folder) != package


def test_added_files_change_neither_the_bot_nor_its_own_files(folder):
    package = read_package(folder)
    larger = package.with_files({"bot.py": b"", "_shared.py": BOT.encode()})
    assert larger.files == {**package.files, "_shared.py": BOT.encode()}
    assert larger.manifest == package.manifest
    with pytest.raises(BotError, match="both a file and a folder"):
        package.with_files({"data": b""})


def test_a_lone_python_file_brings_what_it_names_in_its_folder(folder):
    names = "import helper\nopen('data/weights.json'), open('../canary.txt'), open('.env')\n"
    write(folder, {"bot.py": BOT + names, "helper.py": "", "other.py": BOT, ".env": "token"})
    assert set(read_package(folder / "bot.py").files) == {
        "bot.py",
        "helper.py",
        "data/weights.json",
    }


def test_a_lone_file_is_still_the_bot_after_an_upload(folder):
    write(folder, {"new.py": "import bot\nclass New(bot.Mine): ..."})
    package = read_package(folder / "new.py")
    uploaded = package_from_archive("upload", write_archive(package.files))
    assert (uploaded.manifest.entry, uploaded.digest) == ("new.py", package.digest)


def test_a_file_named_bot_toml_is_a_bot_only_if_it_holds_parameters(folder):
    write(folder, {"bot.toml": 'bot = "minimax"\ngame = "checkers"'})
    package = read_package(folder / "bot.toml")
    assert (list(package.files), package.manifest.entry) == (["bot.toml"], "bot.toml")
    write(folder, {"bot.toml": 'run = "./bot"'})
    with pytest.raises(BotError, match="give that folder"):
        read_package(folder / "bot.toml")


def test_a_link_inside_the_folder_is_read_as_a_copy(folder):
    (folder / "latest").symlink_to("data")
    assert read_package(folder).files["latest/weights.json"] == b"[]"


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("../canary.txt", "leads outside"),
        ("..", "leads outside"),
        ("missing", "leads nowhere"),
        ("link", "leads nowhere"),
        (".", "a folder that holds it"),
        (".env", "hidden file"),
    ],
)
def test_any_other_link_is_refused(folder, target, cause):
    write(folder, {".env": "token"})
    (folder / "link").symlink_to(target)
    with pytest.raises(BotError, match=f"'link' is a link.*{cause}"):
        read_package(folder)


def test_links_that_lead_to_each_other_s_folders_are_refused(folder):
    (folder / "more").mkdir()
    (folder / "more/link").symlink_to("../data")
    (folder / "data/link").symlink_to("../more")
    with pytest.raises(BotError, match="too many folders"):
        read_package(folder)


def test_a_lone_file_brings_nothing_through_a_link(folder):
    write(folder, {"bot.py": BOT + "open('book.txt')"})
    (folder / "book.txt").symlink_to("../canary.txt")
    with pytest.raises(BotError, match="leads outside"):
        read_package(folder / "bot.py")


def test_a_pipe_is_refused_without_being_opened(folder):
    os.mkfifo(folder / "pipe.c")
    for path in (folder, folder / "pipe.c"):
        with pytest.raises(BotError, match="a pipe"):
            read_package(path)


def test_a_folder_has_the_limits_of_a_zip(folder):
    with (folder / "huge.bin").open("wb") as file:
        file.truncate(MAX_UNPACKED_BYTES)
    with pytest.raises(BotError, match=r"64 MiB.*'huge\.bin'"):
        read_package(folder)
    write(folder, dict.fromkeys(["huge.bin", *map(str, range(MAX_FILES))], ""))
    with pytest.raises(BotError, match="too many files"):
        read_package(folder)


def test_a_path_that_is_no_bot_is_named(tmp_path):
    write(tmp_path, {"report.pdf": "", "bot.zip": "text"})
    for name, cause in [
        ("gone.cpp", "No such file"),
        ("report.pdf", "a bot is a folder"),
        ("bot.zip", "it is not a zip"),
    ]:
        with pytest.raises(BotError, match=f"{name}: {cause}"):
            read_package(tmp_path / name)


def test_only_folders_zips_and_programs_need_a_package(folder):
    assert all(map(is_package_path, [folder, Path("a.ZIP"), Path("a.cpp"), Path("a.mjs")]))
    assert not any(map(is_package_path, [Path("a.py"), Path("a.toml"), Path("minimax")]))
