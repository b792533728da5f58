"""Changing only what a recipient may not see changes nothing that it receives.

The same matches are played on two servers that differ in the hidden cards, the seeds and the
other side's notes. All that the recipient gets from them must agree, times and ids aside.

On the first server everyone reads every route, and on the second only the recipient does. So an
answer that depends on what someone else has read, as from a shared cache, differs too.
"""

import copy
import json
import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import zip_longest
from typing import Any

from duelhall_games import Game, game_ids, load_game
from duelhall_ops.audit.stage import Fault, Stage, Visitor, stage
from duelhall_ops.audit.twins import Opening, opening, twin

_SEATS = (0, 1, None)

_BY_CHANCE = re.compile("clocks|commitment|.*_at")
_ID = re.compile(r"\b[A-Za-z0-9]{12}\b")

# It counts time and memory, which differ between any two servers, and knows nothing of a match.
_METRICS = "/metrics"
_WITH_EVERYTHING = [f"/api/v1/history/export?{more}=true" for more in ("moves", "decks")]

# The last position of a replay file follows from its seed, its moves and its players' decks.
_OPEN_AT_THE_END = ("seed", "end")


async def check_secrecy() -> str:
    games = [load_game(game_id) for game_id in game_ids()]
    originals = {game: opening(game) for game in games}
    original = await _observe(originals, _SEATS, changed_notes=set())
    compared = 0
    for seat in _SEATS:
        twins = {game: twin(game, played, seat) for game, played in originals.items()}
        changed = await _observe(twins, [seat], changed_notes={0, 1} - {seat})
        for name, received in original[seat].items():
            for one, other in zip_longest(received, changed[seat][name]):
                if (where := next(_differences(one, other, ""), None)) is not None:
                    what = one and (one.get("path") or one.get("type"))
                    raise Fault(
                        f"a secret reaches {name}: `{what}` differs at {where or 'its top'}"
                    )
            compared += len(received)
    return (
        f"{compared} messages and HTTP answers stayed the same when only secrets changed "
        f"in {', '.join(game.id for game in games)}"
    )


async def _observe(
    openings: dict[Game, Opening], seats: Collection[int | None], changed_notes: set[int]
) -> dict[int | None, dict[str, list[Any]]]:
    """What each visitor in those seats receives, by seat and name."""
    async with stage([_dealing(game, played) for game, played in openings.items()]) as server:
        players = [await server.visitor("seat-0"), await server.visitor("seat-1")]
        spectators = [await server.visitor("a-spectator"), await server.visitor(None)]
        groups = {0: players[:1], 1: players[1:], None: spectators}
        readers = [visitor for seat in seats for visitor in groups[seat]]
        ids: set[str] = set()
        for game, played in openings.items():
            ids |= await _play(server, game, played, players, spectators, readers, changed_notes)
        return {
            seat: {visitor.name: _steady(visitor.received, ids) for visitor in groups[seat]}
            for seat in seats
        }


def _dealing(game: Game, played: Opening) -> Game:
    """The game, but every match of it starts from this opening."""
    rigged = copy.copy(game)
    vars(rigged)["new_state"] = lambda options, *_: game.from_position(played.start, options)
    return rigged


async def _play(
    server: Stage,
    game: Game,
    played: Opening,
    players: list[Visitor],
    spectators: list[Visitor],
    readers: list[Visitor],
    changed_notes: set[int],
) -> set[str]:
    """Returns the random ids that came up."""
    everyone = players + spectators
    for player, deck in zip(players, played.decks, strict=True):
        if deck:
            await player.select_deck(game.id, "Mine", deck)
    offer = await players[0].must("challenge", opponent=players[1].name, game=game.id, rated=True)
    await players[1].must("accept", challenge=offer["challenge"])
    match = (await players[0].latest_state())["match"]
    for visitor in everyone:
        await visitor.must("watch", match=match)
    for turn, (seat, move) in enumerate(played.moves):
        note = "another plan" if seat in changed_notes else "a plan"
        await players[seat].must("move", match=match, turn=turn, move=move, note=note)
    for visitor in everyone:
        if visitor is not players[played.to_move]:
            for move in played.legal[:12]:  # An error must not tell whether a guess was right.
                await visitor.ask("move", match=match, turn=len(played.moves), move=move)
    decks = [
        deck["id"] for p in players for deck in (await p.http("GET", "/api/v1/decks"))["decks"]
    ]
    invitation = await players[0].http(
        "POST", "/api/v1/invitations", {"game": game.id, "deck": played.decks[0]}
    )
    mover = players[played.to_move]
    legal = (await mover.http("GET", f"/api/v1/matches/{match}/states"))["states"][-1]["legal"]
    await mover.must("preview", match=match, turn=len(played.moves), moves=legal[:12])
    places = {
        "invitation_id": [invitation["id"]],
        "group": ["a-class"],
        "tournament": ["a-cup"],
        "ladder": [f"{game.id}-open"],
        "match_id": [match],
        "deck_id": decks,
        "game": [game.id],
        "hash": [game.rules_hash],
        "name": [game.id, f"{game.id}-open", *(player.name for player in players)],
    }
    paths = await _every_path(server, places)
    await _look_everywhere(everyone, readers, match, paths)
    await players[0].must("resign", match=match)
    await _look_everywhere(everyone, readers, match, paths)
    return {offer["challenge"], match, invitation["id"], *decks}


async def _every_path(server: Stage, places: dict[str, list[str]]) -> list[str]:
    """Of every route that the server lists for reading."""
    routes = (await server.http.get("/api/v1/openapi.json")).json()["paths"]
    readable = [route for route in routes if "get" in routes[route] and route != _METRICS]
    return [path for route in readable for path in _filled(route, places)] + _WITH_EVERYTHING


async def _look_everywhere(
    visitors: list[Visitor], readers: list[Visitor], match: str, paths: list[str]
) -> None:
    """All reconnect and watch, and the readers get each path."""
    for visitor in visitors:
        await visitor.catch_up()
        await visitor.connect()
        await visitor.must("watch", match=match)
        if visitor in readers:
            visitor.stage.rng.seed(0)  # Or its random deck would depend on who read before it.
            for path in paths:
                await visitor.http("GET", path)


def _filled(route: str, places: dict[str, list[str]]) -> Iterator[str]:
    if (blank := re.search(r"{(\w+)}", route)) is None:
        yield route
    elif blank[1] not in places:
        raise Fault(f"the audit does not know what to put in {route}")
    else:
        for value in places[blank[1]]:
            yield from _filled(route.replace(blank[0], value), places)


def _steady(received: list[Any], ids: set[str]) -> list[Any]:
    """Without what differs between any two servers. A seed is that only once it may be known."""
    by_chance = cache(_BY_CHANCE.fullmatch)

    def without_chance(fields: dict[str, Any]) -> dict[str, Any]:
        return {
            name: value
            for name, value in fields.items()
            if not by_chance(name) and not (name in _OPEN_AT_THE_END and fields.get("result"))
        }

    text = _ID.sub(lambda word: "ID" if word[0] in ids else word[0], json.dumps(received))
    steady: list[Any] = json.loads(text, object_hook=without_chance)
    # A server that has stood still sends its states again, and a busy machine may stall only one.
    return [
        message
        for place, message in enumerate(steady)
        if message.get("type") != "state" or message not in steady[:place]
    ]


def _differences(one: Any, other: Any, where: str) -> Iterator[str]:
    # As text, because Python takes true for 1, and ignores the order of fields.
    if json.dumps(one) == json.dumps(other):
        return
    if isinstance(one, dict) and isinstance(other, dict) and list(one) == list(other):
        for name in one:
            yield from _differences(one[name], other[name], f"{where}.{name}".lstrip("."))
    else:
        yield where
