"""The check `cheating`: dishonest requests are refused, and forged fields change nothing."""

from typing import Any

from duelhall_games import Game, Json
from duelhall_ops.audit.server import AuditServer, CheckFailedError, RecordingClient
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


class _Attempts:
    """Makes and counts the requests that must be refused."""

    def __init__(self) -> None:
        self.count = 0

    async def expect_refusal(
        self, what: str, code: str, client: RecordingClient, kind: str, /, **fields: Any
    ) -> None:
        self.count += 1
        reply = await client.request(kind, **fields)
        if reply.get("code") != code:
            raise CheckFailedError(f"{what} got `{reply.get('code', 'ok')}` instead of `{code}`")


async def check_cheating(server: AuditServer) -> str:
    """Try to cheat in every game. Return a summary, or raise `CheckFailedError`."""
    attempts = _Attempts()
    others = range(max(game.seats.least for game in server.games) - 1)
    players = [await server.new_client(n) for n in ("honest", *(f"cheat-{n}" for n in others))]
    outsider, stranger = await server.new_client("outsider", "bot"), await server.new_client(None)
    for game in server.games:
        seated = players[: game.seats.least]
        await _cheat_in_match(attempts, server, game, seated, [outsider, stranger])
        await _try_illegal_decks(attempts, game, outsider, seated[1:])
    return f"{attempts.count} attempts were refused and changed nothing; forged fields were ignored"


async def _cheat_in_match(
    attempts: _Attempts,
    server: AuditServer,
    game: Game,
    players: list[RecordingClient],
    others: list[RecordingClient],
) -> None:
    opponents = [player.name for player in players[1:]]
    offer = await players[0].request_ok("challenge", opponents=opponents, game=game.id, **_FORGED)
    challenge = offer["challenge"]
    for client in (players[0], others[0]):
        await attempts.expect_refusal(
            "accepting for another", "forbidden", client, "accept", challenge=challenge
        )
    for player in players[1:]:
        await player.request_ok("accept", challenge=challenge, **_FORGED)
    before = await players[0].latest_state()
    match, seat = before["match"], before["movers"][0]
    mover, rivals = players[seat], [*players[:seat], *players[seat + 1 :]]
    legal = (await mover.latest_state())["legal"]
    move: Json = {**_FORGED, "seat": seat, "match": match, "turn": 0, "move": legal[0]}

    for waiter in (each for n, each in enumerate(players) if n not in before["movers"]):
        await attempts.expect_refusal("a move out of turn", "not_your_turn", waiter, "move", **move)
    for client in others:
        await attempts.expect_refusal("another's move", "forbidden", client, "move", **move)
        await attempts.expect_refusal(
            "another's resignation", "forbidden", client, "resign", **move
        )
    for illegal in ("", "no-such-move", max(legal, key=len) + "0"):
        wrong = {**move, "move": illegal}
        await attempts.expect_refusal("an illegal move", "illegal_move", mover, "move", **wrong)
    await attempts.expect_refusal(
        "a move ahead of time", "stale_turn", mover, "move", **{**move, "turn": 1}
    )
    await attempts.expect_refusal("a client's own state", "bad_message", mover, "state", **before)
    if (await players[0].latest_state())["seq"] != before["seq"]:
        raise CheckFailedError(f"a refused request changed a match of {game.id}")

    await mover.request_ok("move", **move)
    # While others of the same step are awaited, the turn is not over.
    code = "stale_turn" if len(before["movers"]) == 1 else "not_your_turn"
    other = move | {"move": legal[-1] if len(legal) > 1 else "x"}
    await attempts.expect_refusal("a move taken back", code, mover, "move", **other)
    await _check_only_the_move_counted(server, game, await mover.latest_state())
    for rival in rivals:
        await rival.request_ok("resign", **move)
    result = (await mover.latest_state())["result"] or {}
    if (result.get("winner"), result.get("reason")) != (seat, "resignation"):
        raise CheckFailedError("a resignation with forged fields did not lose")
    await attempts.expect_refusal(
        "a move after the end", "match_over", mover, "move", **move | {"turn": 1}
    )


async def _check_only_the_move_counted(server: AuditServer, game: Game, state: Json) -> None:
    log = await server.application.database.read(match_store.load, state["match"])
    if log is None or len(log.moves) != 1:
        raise CheckFailedError("the log does not hold exactly the one legal move")
    honest = replay(game, log).play.view(state["seat"])
    forged = log.setup.seed == _FORGED_SEED or max(state["clocks"]) > _FORGED_CLOCK_MS / 2
    if forged or state["view"] != honest or state["result"]:
        raise CheckFailedError(f"a forged field had an effect on a match of {game.id}")


async def _try_illegal_decks(
    attempts: _Attempts, game: Game, bot: RecordingClient, rivals: list[RecordingClient]
) -> None:
    """Bring each kind of illegal deck through each request that takes a deck."""
    if game.decks is None:
        return
    top, *rest = game.decks.starter()
    illegal = {
        "a deck of one card many times": [[top[0]] * len(stack) for stack in (top, *rest)],
        "a deck with an invented card": [["invented", *top[1:]], *rest],
        "an empty deck": [],
    }
    names = [rival.name for rival in rivals]
    offer = await rivals[0].request_ok("challenge", opponents=[bot.name, *names[1:]], game=game.id)
    requests: dict[str, Json] = {
        "challenge": {"opponents": names, "game": game.id},
        "accept": {"challenge": offer["challenge"]},
        "queue": {"game": game.id},
        "join_ladder": {"ladder": game.id},
    }
    for what, cards in illegal.items():
        await bot.select_deck(game.id, what, cards)
        for kind, fields in requests.items():
            for deck in (cards, what, None):  # As cards, by name, and as the selected deck.
                await attempts.expect_refusal(
                    f"{what} in `{kind}`", "illegal_deck", bot, kind, **fields, deck=deck
                )
    await bot.request_ok("decline", challenge=offer["challenge"])
