"""Short matches to review, and a judge that a test can hold up or break."""

import asyncio

from duelhall_games import game_ids, load_game
from duelhall_ops.audit.telling_judge import TellingJudge
from tests.support.wire import eventually, start_match


class HeldJudge(TellingJudge):
    """Works only while `is_free` is set, and keeps what it is asked."""

    def __init__(self):
        super().__init__(map(load_game, game_ids()))
        self.is_free = asyncio.Event()
        self.is_free.set()
        self.asked = []

    async def review(self, replay, on_progress):
        self.asked.append(replay)
        on_progress(0.25)
        await self.is_free.wait()
        return await super().review(replay, on_progress)

    async def best_move(self, rules, state):
        self.asked.append(state)
        await self.is_free.wait()
        return await super().best_move(rules, state)


async def make_moves(sockets, states, moves):
    """Make moves in turn, where None is the first legal one by name. Return the last states."""
    for move in moves:
        state = states[states[0]["movers"][0]]
        await sockets[state["seat"]].move(state, move or min(state["legal"]), note="a plan")
        states = [await each.expect("state", match=state["match"]) for each in sockets]
    return states


async def short_match(one, other, game="tic-tac-toe", moves=(None,) * 4, **terms):
    """Play a few moves, and have seat 0 resign. Return the match's id and the sockets by seat."""
    sockets, states = await start_match(one, other, game, **terms)
    match = states[0]["match"]
    if not (await make_moves(sockets, states, moves))[0]["result"]:
        await sockets[0].must("resign", match=match)
    for socket in sockets:
        await socket.rest()
    return match, sockets


async def review_answer(site, match, by=None):
    """Ask for a review until the answer is not 202, and return that response."""

    async def ask():
        answer = await site.http("GET", f"/matches/{match}/review", by=by)
        return answer.status_code != 202 and answer

    return await eventually(ask)


async def reviewed_turns(site, match, by=None):
    return (await review_answer(site, match, by)).raise_for_status().json()["turns"]
