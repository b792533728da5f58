"""The analysis page's forms and files are refused in plain sentences."""

from base64 import b64encode

import httpx
import pytest

from duelhall_games import Unsupported, load_game
from duelhall_lab.analysis.game_files import open_new_game
from duelhall_lab.analysis.record import check_game
from duelhall_lab.analysis.server import create_app
from tests.support.seat_games import Hoard


def file(name, text):
    return {"name": name, "content": b64encode(text.encode()).decode()}


async def test_no_answer_has_the_validator_s_own_words():
    game = load_game("tic-tac-toe")
    transport = httpx.ASGITransport(create_app(game, open_new_game(game)))
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1/api") as page:
        for question, body, sentence in [
            ("judge", {"parameters": {}, "depth": 0}, "depth must be at least 1"),
            ("judge", {"parameters": {}, "seconds": ""}, "seconds must be a number"),
            ("read-game", {"name": "a.pdn", "content": "a"}, "content must be in base64"),
            ("read-game", file("a.txt", "1. 11-15"), "a.txt: it is not a replay, as it is not"),
            ("read-parameters", file("a.toml", 'bot = "minimax"'), "a.toml: game is missing"),
        ]:
            answer = await page.post(question, json=body)
            assert answer.json()["message"].startswith(sentence)


def test_a_game_that_the_page_cannot_show_is_refused_by_cause():
    check_game(load_game("token-battle"))
    for game, cause in [(load_game("goofspiel"), "moves at once"), (Hoard(), "no evaluator")]:
        with pytest.raises(Unsupported, match=cause):
            check_game(game)
