"""What the page asks. Each question brings all that its answer needs, so nothing is kept here."""

import asyncio
import secrets
from threading import Event
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from pydantic import Base64Bytes, BaseModel

from duelhall_games import Game, Json, dump_replay
from duelhall_lab.analysis import game_files, parameter_files
from duelhall_lab.analysis.estimate import CalledOff, SideSettings, estimate
from duelhall_lab.analysis.game_files import Opened
from duelhall_lab.analysis.record import MAX_MOVES, Record, begin, turns_of
from duelhall_lab.replays import reading
from duelhall_lab.replays.pdn import to_pdn

Seat = Annotated[int, Body(ge=0, le=1)]
Named = Annotated[dict[str, Any], Body()]


class Upload(BaseModel):
    name: str
    content: Base64Bytes
    numbering: str | None = None


def questions(game: Game, opened: Opened, board: str | None) -> APIRouter:
    router = APIRouter(prefix="/api")
    welcome = _welcome(game, opened, board)
    sides = welcome["guide"]["sides"]

    @router.post("/welcome")
    def greet() -> Json:
        return welcome

    @router.post("/begin")
    def begin_game(options: Named, position: Annotated[Any, Body()] = None) -> Record:
        return begin(game, options, position)

    @router.post("/states")
    def states(record: Record, first: Annotated[int, Body()]) -> list[Json]:
        return [turn.shown(sides) for turn in turns_of(game, record)[first:]]

    @router.post("/position")
    def position(record: Annotated[Record, Body(embed=True)]) -> Json:
        return turns_of(game, record)[-1].state.position()

    @router.post("/previews")
    def previews(
        record: Record, moves: Annotated[list[str], Body(max_length=MAX_MOVES)]
    ) -> list[Json]:
        now = turns_of(game, record)[-1]
        afters = [now.after(move).shown(sides) for move in moves]
        return [{**one["last"], "info": one["info"], "result": one["result"]} for one in afters]

    @router.post("/judge")
    def check_judge(judge: SideSettings) -> SideSettings:
        parameters = game.evaluator().tuned(judge.parameters).parameters
        return judge.model_copy(update={"parameters": parameters})

    @router.post("/estimate")
    async def search(
        record: Record, seat: Seat, judge: SideSettings, request: Request
    ) -> Json | None:
        now = (await asyncio.to_thread(turns_of, game, record))[-1]
        called_off = Event()
        # The body has been read, so all that can still be received is that the page has left.
        leaving = asyncio.ensure_future(request.receive())
        leaving.add_done_callback(lambda _: called_off.set())
        try:
            found = await asyncio.to_thread(estimate, game, now.state, seat, judge, called_off)
        except CalledOff:
            return None
        finally:
            leaving.cancel()
        return {**found._asdict(), "after": now.after(found.move).shown(sides)}

    @router.post("/read-game")
    def read_game(file: Upload) -> Json:
        faults: list[str] = []
        saved = reading.games_in(file.content, file.name, faults.append)
        return game_files.opened(game, saved, file.numbering, faults)._asdict()

    @router.post("/write-game")
    def write_game(record: Record, pdn: Annotated[str | None, Body()] = None) -> Json:
        replay = game_files.as_replay(game, record, sides)
        if pdn:
            return {"name": f"{game.id}.pdn", "text": to_pdn(replay, pdn)}
        return {"name": f"{game.id}.json", "text": dump_replay(replay)}

    @router.post("/read-parameters")
    def read_parameters(file: Upload) -> Json:
        return parameter_files.read(game, file.content, file.name)

    @router.post("/write-parameters")
    def write_parameters(seat: Seat, parameters: Named) -> Json:
        name = f"{game.id}-{sides[seat].lower().replace(' ', '-')}.toml"
        return {"name": name, "text": parameter_files.write(game, parameters)}

    return router


def _welcome(game: Game, opened: Opened, board: str | None) -> Json:
    evaluator = game.evaluator()
    unless_given = {"sides": ["Player 1", "Player 2"], "endings": {}, "options": {}, "cards": {}}
    return {
        **opened._asdict(),
        "run": secrets.token_hex(8),
        "guide": {
            **unless_given,
            **game.guide(),
            "game": game.id,
            "title": game.title,
            "board": board,
        },
        "options": game.option_choices(),
        "parameters": {
            name: {"default": evaluator.parameters[name], "meaning": parameter.meaning}
            for name, parameter in evaluator.PARAMETERS.items()
        },
        "judge": SideSettings(parameters=evaluator.parameters),
        "numberings": game_files.numberings(game),
        "most_file_bytes": reading.MAX_BYTES,
    }
