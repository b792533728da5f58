"""The check `secrecy`: changing only what a client may not see changes nothing that it receives.

The same matches are played on two servers that differ in the hidden cards, the seeds, and the
others' notes and secret or waiting moves. All that the recipient gets from them must agree, times
and ids aside.

On the first server everyone reads every route, and on the second only the recipient does. So an
answer that depends on what someone else has read, as from a shared cache, differs too.
"""

import asyncio
import copy
import json
import re
from collections.abc import Collection, Iterator
from functools import cache, partial
from http import HTTPStatus
from itertools import zip_longest
from typing import Any

from duelhall_games import Game, game_ids, load_game
from duelhall_lab.conformance.sampling import Sample
from duelhall_lab.conformance.secrets import secrets
from duelhall_lab.conformance.suite import run_check
from duelhall_ops.audit.openings import Opening, play_opening, with_other_secrets
from duelhall_ops.audit.server import AuditServer, CheckFailedError, RecordingClient, audit_server
from duelhall_ops.audit.telling_judge import TellingJudge
from duelhall_protocol.messages import MAX_SEATS

_SEATS = (0, 1, None)
_POLL_INTERVAL_S = 0.01

_VOLATILE_FIELD = re.compile("clocks|left_ms|commitment|.*_at")
_ID = re.compile(r"\b[A-Za-z0-9]{12,16}\b")

# Not compared: it reports time and memory, which differ between servers, and nothing of a match.
_METRICS = "/metrics"
_OWN_MATCHES = "/api/v1/me/matches"
_FULL_EXPORTS = [f"/api/v1/history/export?{more}=true" for more in ("moves", "decks")]

# The last position of a replay file follows from its seed, its moves and its players' decks.
_PUBLIC_AFTER_THE_END = ("seed", "end")


async def check_secrecy() -> str:
    """Compare what each seat and the spectators receive. Raise `CheckFailedError` at a leak."""
    games = [load_game(game_id) for game_id in game_ids()]
    for game in games:
        if (verdict := run_check(secrets, Sample(game))).outcome == "fail":
            raise CheckFailedError(f"{game.id} gives a secret away: {verdict.detail}")
    originals = {game: play_opening(game) for game in games}
    original = await _record_matches(originals, _SEATS, changed_notes=set())
    compared = 0
    for seat in _SEATS:
        altered = {
            game: with_other_secrets(game, opening, seat) for game, opening in originals.items()
        }
        changed = await _record_matches(
            altered, [seat], changed_notes=set(range(MAX_SEATS)) - {seat}
        )
        for name, received in original[seat].items():
            for one, other in zip_longest(received, changed[seat][name]):
                if (where := next(_differences(one, other, ""), None)) is not None:
                    what = one and (one.get("path") or one.get("type"))
                    raise CheckFailedError(
                        f"a secret reaches {name}: `{what}` differs at {where or 'its top'}"
                    )
            compared += len(received)
    return (
        f"{compared} messages and HTTP answers stayed the same when only secrets changed "
        f"in {', '.join(game.id for game in games)}"
    )


async def _record_matches(
    openings: dict[Game, Opening], seats: Collection[int | None], changed_notes: set[int]
) -> dict[int | None, dict[str, list[Any]]]:
    """Play the openings on a new server. Return what the clients received, by seat and name."""
    games = [_game_starting_from(game, opening) for game, opening in openings.items()]
    async with audit_server(games, TellingJudge(games)) as server:
        most = max(len(opening.decks) for opening in openings.values())
        players = [await server.new_client(f"seat-{seat}") for seat in range(most)]
        spectators = [await server.new_client("a-spectator"), await server.new_client(None)]
        groups = {0: players[:1], 1: players[1:2], None: spectators}
        readers = [client for seat in seats for client in groups[seat]]
        ids: set[str] = set()
        for game, opening in openings.items():
            ids |= await _play(server, game, opening, players, spectators, readers, changed_notes)
        return {
            seat: {client.name: _normalize(client.received, ids) for client in groups[seat]}
            for seat in seats
        }


def _game_starting_from(game: Game, opening: Opening) -> Game:
    """Return a copy of the game in which every match starts from this opening."""
    fixed = copy.copy(game)
    vars(fixed)["new_state"] = lambda options, *_: game.from_position(opening.start, options)
    return fixed


async def _play(
    server: AuditServer,
    game: Game,
    opening: Opening,
    players: list[RecordingClient],
    spectators: list[RecordingClient],
    readers: list[RecordingClient],
    changed_notes: set[int],
) -> set[str]:
    """Play one opening, try every way to look at the match, and return the random ids seen."""
    players, end = players[: len(opening.decks)], opening.end
    everyone = players + spectators
    for player, deck in zip(players, opening.decks, strict=True):
        if deck:
            await player.select_deck(game.id, "Mine", deck)
    opponents = [player.name for player in players[1:]]
    offer = await players[0].request_ok(
        "challenge", opponents=opponents, game=game.id, rated=game.is_featured
    )
    for player in players[1:]:
        await player.request_ok("accept", challenge=offer["challenge"])
    match = (await players[0].latest_state())["match"]
    for client in everyone:
        await client.request_ok("watch", match=match)
    for seat, turn, move in opening.moves:
        note = "another plan" if seat in changed_notes else "a plan"
        await players[seat].request_ok("move", match=match, turn=turn, move=move, note=note)
        if end.pending:
            # Those who are still to move are told a moment later, which would vary the order.
            seq = (await players[seat].latest_state())["seq"]
            for other, player in enumerate(players):
                await player.wait_for_state(match, other, seq)
    awaited = [players[seat] for seat in end.movers]
    for client in everyone:
        if client not in awaited and client not in (players[seat] for seat, _ in end.pending):
            # An error must not tell whether a guess was right.
            for move in end.state.legal_for(end.movers[0])[:12]:
                await client.request("move", match=match, turn=end.turn, move=move)
    decks = [
        deck["id"] for p in players for deck in (await p.http("GET", "/api/v1/decks"))["decks"]
    ]
    invitation = await players[0].http(
        "POST", "/api/v1/invitations", {"game": game.id, "deck": opening.decks[0]}
    )
    mover = awaited[0]
    legal = (await mover.http("GET", f"/api/v1/matches/{match}/states"))["states"][-1]["legal"]
    preview = mover.request_ok if game.can_sample and not end.pending else mover.request
    await preview("preview", match=match, turn=end.turn, moves=legal[:12])
    path_values = {
        "invitation_id": [invitation["id"]],
        "group": ["a-class"],
        "number": ["1"],
        "runner": ["a-runner"],
        "version_id": ["a-version"],
        "tournament": ["a-cup"],
        "ladder": [f"{game.id}-open"],
        "match_id": [match],
        "deck_id": decks,
        "game": [game.id],
        "hash": [game.rules_hash],
        "name": [game.id, f"{game.id}-open", *(player.name for player in players)],
    }
    paths = await _readable_paths(server, path_values)
    await _read_everything(everyone, readers, match, paths)
    if not opening.has_secret_moves:  # Otherwise the match is left running.
        for player in players[:-1]:
            await player.request_ok("resign", match=match)
        await _wait_for_review(readers[0], match)
        await _read_everything(everyone, readers, match, paths)
    return {offer["challenge"], match, invitation["id"], *decks}


async def _wait_for_review(first_reader: RecordingClient, match: str) -> None:
    """Have the review worked out, so that every reader gets it and not word of its progress.

    If anyone else asked, a shared cache would be filled alike on both servers, and go unseen.
    """
    get = partial(first_reader.server.http.get, headers=first_reader.headers())
    path = f"/api/v1/matches/{match}/review"
    while (await get(path)).status_code == HTTPStatus.ACCEPTED:  # noqa: ASYNC110
        await asyncio.sleep(_POLL_INTERVAL_S)


async def _readable_paths(server: AuditServer, path_values: dict[str, list[str]]) -> list[str]:
    """Return paths for every GET route that the server lists."""
    routes = (await server.http.get("/api/v1/openapi.json")).json()["paths"]
    readable = [route for route in routes if "get" in routes[route] and route != _METRICS]
    return [
        path for route in readable for path in _expand_route(route, path_values)
    ] + _FULL_EXPORTS


async def _read_everything(
    clients: list[RecordingClient], readers: list[RecordingClient], match: str, paths: list[str]
) -> None:
    """Have every client reconnect and watch the match, and the readers get every path."""
    for client in clients:
        await client.drain()
        await client.connect()
        await client.request_ok("watch", match=match)
        if client in readers:
            client.server.rng.seed(0)  # Or its random deck would depend on who read before it.
            for path in paths:
                await client.http("GET", path)


def _expand_route(route: str, path_values: dict[str, list[str]]) -> Iterator[str]:
    """Yield the route with each combination of values in its placeholders."""
    if (placeholder := re.search(r"{(\w+)}", route)) is None:
        yield route
    elif placeholder[1] not in path_values:
        raise CheckFailedError(f"the audit does not know what to put in {route}")
    else:
        for value in path_values[placeholder[1]]:
            yield from _expand_route(route.replace(placeholder[0], value), path_values)


def _normalize(received: list[Any], ids: set[str]) -> list[Any]:
    """Remove what differs between any two servers: times, ids, and seeds once they are public."""
    is_volatile = cache(_VOLATILE_FIELD.fullmatch)

    def without_volatile_fields(fields: dict[str, Any]) -> dict[str, Any]:
        if fields.get("path") == _OWN_MATCHES and "matches" in fields["body"]:
            fields["body"]["matches"].sort(key=json.dumps)  # They come in the order of their times.
        return {
            name: value
            for name, value in fields.items()
            if not is_volatile(name)
            and not (name in _PUBLIC_AFTER_THE_END and fields.get("result"))
        }

    text = _ID.sub(lambda word: "ID" if word[0] in ids else word[0], json.dumps(received))
    normalized: list[Any] = json.loads(text, object_hook=without_volatile_fields)
    # A server that has stalled sends its states again, and a busy machine may stall only one.
    return [
        message
        for index, message in enumerate(normalized)
        if message.get("type") != "state" or message not in normalized[:index]
    ]


def _differences(one: Any, other: Any, where: str) -> Iterator[str]:
    """Yield the dotted path of each field in which two JSON values differ."""
    # As text, because Python takes true for 1, and ignores the order of fields.
    if json.dumps(one) == json.dumps(other):
        return
    if isinstance(one, dict) and isinstance(other, dict) and list(one) == list(other):
        for name in one:
            yield from _differences(one[name], other[name], f"{where}.{name}".lstrip("."))
    else:
        yield where
