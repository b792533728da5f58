"""The page's API. `types.d.ts` describes the same requests and answers for its scripts."""

import asyncio
import secrets
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from pydantic import Base64Bytes, BaseModel

from duelhall_games import Game, Json, dump_replay
from duelhall_games.play import Play
from duelhall_lab.analysis import game_files, parameter_files
from duelhall_lab.analysis.estimate import SideSettings, estimate
from duelhall_lab.analysis.game_files import OpenedGames
from duelhall_lab.analysis.record import MAX_MOVES, GameRecord, new_record, replay_record
from duelhall_lab.play.local_match import state_message
from duelhall_lab.replays.files import MAX_BYTES, parse_games
from duelhall_lab.replays.pdn import to_pdn

Seat = Annotated[int, Body(ge=0, le=1)]
NamedValues = Annotated[dict[str, Any], Body()]


class Upload(BaseModel):
    name: str
    content: Base64Bytes
    numbering: str | None = None


def create_router(
    game: Game, opened: OpenedGames, board_url: str | None, is_stopping: Callable[[], bool]
) -> APIRouter:
    router = APIRouter(prefix="/api")
    welcome = _welcome(game, opened, board_url)
    sides = welcome["guide"]["sides"]

    def state_of(play: Play) -> Json:
        return dict(state_message(play, "analysis", sides))

    @router.post("/welcome")
    def get_welcome() -> Json:
        return welcome

    @router.post("/begin")
    def begin_game(options: NamedValues, position: Annotated[Any, Body()] = None) -> GameRecord:
        return new_record(game, options, position)

    @router.post("/states")
    def states(record: GameRecord, first: Annotated[int, Body()]) -> list[Json]:
        return [state_of(play) for play in replay_record(game, record)[first:]]

    @router.post("/position")
    def position(record: Annotated[GameRecord, Body(embed=True)]) -> Json:
        return replay_record(game, record)[-1].state.position()

    @router.post("/previews")
    def previews(
        record: GameRecord, moves: Annotated[list[str], Body(max_length=MAX_MOVES)]
    ) -> list[Json]:
        play = replay_record(game, record)[-1]
        outcomes = [state_of(play.after(move)) for move in moves]
        return [{**s["last"], "info": s.get("info"), "result": s["result"]} for s in outcomes]

    @router.post("/judge")
    def check_judge(judge: SideSettings) -> SideSettings:
        parameters = game.evaluator().tuned(judge.parameters).parameters
        return judge.model_copy(update={"parameters": parameters})

    @router.post("/estimate")
    async def search(record: GameRecord, seat: Seat, judge: SideSettings, request: Request) -> Json:
        play = (await asyncio.to_thread(replay_record, game, record))[-1]
        # The body has been read, so all that can still be received is that the page has left.
        disconnect = asyncio.ensure_future(request.receive())
        try:
            found = await asyncio.to_thread(
                estimate, game, play.state, seat, judge, lambda: disconnect.done() or is_stopping()
            )
        finally:
            disconnect.cancel()
        return {**found._asdict(), "after": state_of(play.after(found.move))}

    @router.post("/read-game")
    def read_game(file: Upload) -> Json:
        faults: list[str] = []
        saved = parse_games(file.content, file.name, faults.append)
        return game_files.open_saved_games(game, saved, file.numbering, faults)._asdict()

    @router.post("/write-game")
    def write_game(record: GameRecord, pdn: Annotated[str | None, Body()] = None) -> Json:
        replay = game_files.to_replay(game, record, sides)
        if pdn:
            return {"name": f"{game.id}.pdn", "text": to_pdn(replay, pdn)}
        return {"name": f"{game.id}.json", "text": dump_replay(replay)}

    @router.post("/read-parameters")
    def read_parameters(file: Upload) -> Json:
        return parameter_files.read(game, file.content, file.name)

    @router.post("/write-parameters")
    def write_parameters(seat: Seat, parameters: NamedValues) -> Json:
        name = f"{game.id}-{sides[seat].lower().replace(' ', '-')}.toml"
        return {"name": name, "text": parameter_files.write(game, parameters)}

    return router


def _welcome(game: Game, opened: OpenedGames, board_url: str | None) -> Json:
    """Return all that the page needs to start."""
    evaluator = game.evaluator()
    default_guide = {"sides": ["Player 1", "Player 2"], "endings": {}, "options": {}, "cards": {}}
    return {
        **opened._asdict(),
        "run": secrets.token_hex(8),
        "guide": {
            **default_guide,
            **game.guide(),
            "game": game.id,
            "title": game.title,
            "board": board_url,
        },
        "options": game.option_choices(),
        "parameters": {
            name: {"default": evaluator.parameters[name], "meaning": parameter.meaning}
            for name, parameter in evaluator.PARAMETERS.items()
        },
        "judge": SideSettings(parameters=evaluator.parameters),
        "numberings": game_files.numberings(game),
        "most_file_bytes": MAX_BYTES,
    }
