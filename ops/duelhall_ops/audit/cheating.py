"""A cheating client gets nowhere."""

from typing import Any

from duelhall_games import Game, Json
from duelhall_ops.audit.stage import Fault, Stage, Visitor
from duelhall_server.matches import match_store
from duelhall_server.matches.replay import replay

_FORGED_SEED = "0" * 64
_FORGED_CLOCK_MS = 10**9
_FORGED: Json = {
    "seat": 0,
    "account": "honest",
    "seed": _FORGED_SEED,
    "view": {},
    "position": {},
    "clocks": [_FORGED_CLOCK_MS] * 2,
    "result": {"winner": 0, "reason": "forged"},
}


class _Cheats:
    def __init__(self) -> None:
        self.count = 0

    async def refused(
        self, what: str, code: str, who: Visitor, kind: str, /, **fields: Any
    ) -> None:
        self.count += 1
        answer = await who.ask(kind, **fields)
        if answer.get("code") != code:
            raise Fault(f"{what} got `{answer.get('code', 'ok')}` instead of `{code}`")


async def check_cheating(server: Stage) -> str:
    cheats = _Cheats()
    first, second = await server.visitor("honest"), await server.visitor("cheat")
    outsider, stranger = await server.visitor("outsider", "bot"), await server.visitor(None)
    for game in server.games:
        await _cheat_in_match(cheats, server, game, [first, second], [outsider, stranger])
        await _bring_illegal_decks(cheats, game, outsider, first)
    return f"{cheats.count} attempts were refused and changed nothing; forged fields were ignored"


async def _cheat_in_match(
    cheats: _Cheats, server: Stage, game: Game, players: list[Visitor], others: list[Visitor]
) -> None:
    offer = await players[0].must("challenge", opponent=players[1].name, game=game.id, **_FORGED)
    challenge = offer["challenge"]
    for who in (players[0], others[0]):
        await cheats.refused(
            "accepting for another", "forbidden", who, "accept", challenge=challenge
        )
    await players[1].must("accept", challenge=challenge, **_FORGED)
    before = await players[0].latest_state()
    match, seat = before["match"], before["to_move"]
    mover, waiter = players[seat], players[1 - seat]
    legal = (await mover.latest_state())["legal"]
    move: Json = {**_FORGED, "seat": seat, "match": match, "turn": 0, "move": legal[0]}

    await cheats.refused("a move out of turn", "not_your_turn", waiter, "move", **move)
    for who in others:
        await cheats.refused("another's move", "forbidden", who, "move", **move)
        await cheats.refused("another's resignation", "forbidden", who, "resign", **move)
    for illegal in ("", "no-such-move", legal[0] + "0"):
        wrong = {**move, "move": illegal}
        await cheats.refused("an illegal move", "illegal_move", mover, "move", **wrong)
    await cheats.refused("a move ahead of time", "stale_turn", mover, "move", **{**move, "turn": 1})
    await cheats.refused("a client's own state", "bad_message", mover, "state", **before)
    if (await players[0].latest_state())["seq"] != before["seq"]:
        raise Fault(f"a refused request changed a match of {game.id}")

    await mover.must("move", **move)
    await cheats.refused("a move taken back", "stale_turn", mover, "move", **move | {"move": "x"})
    await _check_only_the_move_counted(server, game, await mover.latest_state())
    await waiter.must("resign", **move)
    if (await mover.latest_state())["result"] != {"winner": seat, "reason": "resignation"}:
        raise Fault("a resignation with forged fields did not lose")
    await cheats.refused("a move after the end", "match_over", mover, "move", **move | {"turn": 1})


async def _check_only_the_move_counted(server: Stage, game: Game, state: Json) -> None:
    log = await server.application.database.read(match_store.load, state["match"])
    if log is None or len(log.moves) != 1:
        raise Fault("the log does not hold exactly the one legal move")
    honest = replay(game, log).play.showing().views[state["seat"]]
    forged = log.setup.seed == _FORGED_SEED or max(state["clocks"]) > _FORGED_CLOCK_MS / 2
    if forged or state["view"] != honest or state["result"]:
        raise Fault(f"a forged field had an effect on a match of {game.id}")


async def _bring_illegal_decks(cheats: _Cheats, game: Game, bot: Visitor, rival: Visitor) -> None:
    if game.decks is None:
        return
    top, *rest = game.decks.starter()
    illegal = {
        "a deck of one card many times": [[top[0]] * len(stack) for stack in (top, *rest)],
        "a deck with an invented card": [["invented", *top[1:]], *rest],
        "an empty deck": [],
    }
    offer = await rival.must("challenge", opponent=bot.name, game=game.id)
    ways: dict[str, Json] = {
        "challenge": {"opponent": rival.name, "game": game.id},
        "accept": {"challenge": offer["challenge"]},
        "queue": {"game": game.id},
        "join_ladder": {"ladder": game.id},
    }
    for what, cards in illegal.items():
        await bot.select_deck(game.id, what, cards)
        for kind, fields in ways.items():
            for deck in (cards, what, None):  # Sent along, named, and selected.
                await cheats.refused(
                    f"{what} in `{kind}`", "illegal_deck", bot, kind, **fields, deck=deck
                )
    await bot.must("decline", challenge=offer["challenge"])
