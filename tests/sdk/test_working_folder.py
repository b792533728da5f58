"""Where a lone Python file runs."""

from pathlib import Path

import pytest

from duelhall.working_folder import folder_for_lone_file
from tests.support.bot_folders import write_files


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    beside = ["bots/weights.json", "bots/books/book-1.txt", "bots/both.txt"]
    write_files(".", dict.fromkeys([*beside, "here.txt", "both.txt"], ""))
    write_files("bots", {"helper.py": "open('weights.json')"})


def folder_for(code, path="bots/bot.py"):
    return folder_for_lone_file(Path(path), code.encode())


@pytest.mark.parametrize(
    "code",
    [
        "open('weights.json')",
        "NAME = 'weights.json'",
        "def load(name='weights.json'): ...",
        "numpy.load(file='weights.json'); open('both.txt'); open('log.txt', 'w')",
        "open(f'books/book-{n}.txt')",
        "open(Path('books') / name)",
        "glob.glob('books/*.txt')",
        "sys.path.append(dirname(__file__)); open('weights.json')",
        "import helper",
    ],
)
def test_a_bot_that_names_a_file_beside_it_runs_in_its_folder(code, tmp_path):
    assert folder_for(code) == tmp_path / "bots"


@pytest.mark.parametrize(
    "code",
    [
        "open('log.txt', 'w')",
        "open('both.txt')",
        "open('here.txt'); open('weights.json')",
        "open('bots/weights.json')",
        "open(Path(__file__).parent / 'weights.json'); open('log.txt', 'w')",
        "open(os.path.join(HERE, 'weights.json')); Path(__file__).with_name('weights.json')",
        "NAME = 'weights.json'; open(Path(__file__).parent / NAME)",
        "turn.view['books']; print(f'{n}', '*', '.', '\\0', '" + "long" * 999 + "')",
        "open('weights.json'",
    ],
    ids=lambda code: code[:40],
)
def test_any_other_bot_keeps_the_current_folder(code):
    assert folder_for(code) is None


def test_a_trained_bot_runs_in_the_folder_that_it_came_from(tmp_path):
    code = f"sys.path.append({str(tmp_path / 'bots')!r}); open('weights.json')"
    assert folder_for(code, "training/trained.py") == tmp_path / "bots"
