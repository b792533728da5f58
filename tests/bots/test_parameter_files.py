import pytest

from duelhall import BotError
from duelhall.loader import load_bot
from duelhall_bots.parameter_files import ParameterFile
from duelhall_games import load_game
from tests.support.playing import turn_at

CHECKERS = load_game("checkers")
HEAD = 'bot = "minimax"\ngame = "checkers"\n[parameters]\n'


def load_from_file(tmp_path, content):
    (tmp_path / "a.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_bot(str(tmp_path / "a.toml"))


def test_saved_parameters_load_and_steer_the_bot(tmp_path):
    evaluator = CHECKERS.evaluator().tuned({"pawn": -1, "attack": 0, "danger": 0})
    file = ParameterFile(bot="minimax", game="checkers", parameters=evaluator.parameters)
    sacrificing_bot = load_from_file(
        tmp_path, "\ufeff" + file.text(evaluator.PARAMETERS).replace("\n", "\r\n")
    )
    assert (sacrificing_bot.parameters, sacrificing_bot.games) == (
        evaluator.parameters,
        ("checkers",),
    )
    moves = []
    for bot in (sacrificing_bot, load_bot("minimax")):
        bot.max_depth = 1
        moves.append(bot.choose(turn_at(CHECKERS, {"fen": "B:W23,27,32:B1,14"})).move)
    assert moves[0] == "14-18" != moves[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEAD + "kign = 3", "did you mean king?"),
        (HEAD + 'king = "2,5"', "king is a number"),
        (HEAD + "king = 2,5", "not valid TOML"),
        (HEAD + "king = nan", "must lie within"),
        (HEAD + "king = 1\nking = 2", "not valid TOML"),
        ("king = 3\n" + HEAD, "king is not known here"),
        (HEAD.replace("minimax", "greedy"), "not a built-in bot with parameters"),
        (HEAD.replace("minimax", "./evil.py"), "not a built-in bot with parameters"),
        (HEAD.replace("minimax", "scorer"), "does not play checkers"),
        (HEAD.replace("checkers", "chess"), "chess"),
        ("format = 2\n" + HEAD, "format"),
        (HEAD.encode("utf-16"), "save it as UTF-8"),
        pytest.param(HEAD + "king = " + "[" * 9999, "limit on a line", id="deep"),
        pytest.param("#" * 70_000, "65536 bytes", id="long"),
    ],
)
def test_a_bad_file_is_refused_by_cause(tmp_path, content, cause):
    with pytest.raises(BotError, match=r"a\.toml") as refusal:
        load_from_file(tmp_path, content)
    assert cause in str(refusal.value)
