"""Routes for runners, which need a runner token. Each process makes up its own `runner` id."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Path
from pydantic import AfterValidator, Field
from starlette.responses import Response

from duelhall_protocol.requests import Label, Strict
from duelhall_server.api.dependencies import AsRunner, Inject, require_runner
from duelhall_server.api.downloads import download
from duelhall_server.api.leader_proxy import LEADER_ONLY
from duelhall_server.hosting.dispatcher import Dispatcher
from duelhall_server.hosting.leases import Capacity
from duelhall_server.hosting.log_store import clip
from duelhall_server.hosting.orders import Orders
from duelhall_server.hosting.runners import RunnerService
from duelhall_server.hosting.version_store import MAX_LABEL_LENGTH, Verdict

router = APIRouter(
    prefix="/runners/{runner}", tags=["runners"], dependencies=[Depends(require_runner)]
)

_MAX_PROBLEM_LENGTH = 500

RunnerId = Annotated[str, Path(pattern="^[A-Za-z0-9_-]{8,32}$")]


def _one_line(max_length: int) -> AfterValidator:
    """Tidy text that may come from a bot. Refusing it would leave its build without a verdict."""

    def tidy(text: str) -> str:
        shown = "".join(char if char.isprintable() else " " for char in text[: 2 * max_length])
        return " ".join(shown.split())[:max_length]

    return AfterValidator(tidy)


Problem = Annotated[str, _one_line(_MAX_PROBLEM_LENGTH)]


class Poll(Strict):
    name: Label
    build_slots: Annotated[int, Field(ge=0, le=1000)]
    max_bots: Annotated[int, Field(ge=0, le=1_000_000)]
    revision: Label | None = None


class BuildReport(Strict):
    verdict: Literal["passed", "rejected", "unable"]
    problem: Problem | None = None
    label: Annotated[str, _one_line(MAX_LABEL_LENGTH)] | None = None
    games: Annotated[list[Label], Field(max_length=256)] | None = None
    build_log: Annotated[str, AfterValidator(clip)] = ""
    trial_log: Annotated[str, AfterValidator(clip)] = ""


class ProblemReport(Strict):
    problem: Problem | None


class LogReport(Strict):
    log: str


@router.post("/poll", dependencies=LEADER_ONLY)
async def poll(
    runner: RunnerId, body: Poll, bearer: AsRunner, dispatcher: Inject[Dispatcher]
) -> Orders:
    """Renew the lease, and get all of this runner's work. It waits while `revision` is current."""
    capacity = Capacity(body.build_slots, body.max_bots)
    return await dispatcher.poll(bearer, runner, body.name, capacity, body.revision)


@router.delete("", status_code=204, dependencies=LEADER_ONLY)
async def leave(runner: RunnerId, bearer: AsRunner, dispatcher: Inject[Dispatcher]) -> None:
    """End the lease, so that this runner's bots and builds move at once."""
    await dispatcher.leave(bearer, runner)


@router.get("/packages/{version_id}", response_class=Response)
async def download_package(
    runner: RunnerId, version_id: Label, bearer: AsRunner, service: Inject[RunnerService]
) -> Response:
    return download(await service.package(bearer, runner, version_id), "package", "zip")


@router.post("/builds/{version_id}", status_code=204, dependencies=LEADER_ONLY)
async def report_build(
    runner: RunnerId,
    version_id: Label,
    body: BuildReport,
    bearer: AsRunner,
    dispatcher: Inject[Dispatcher],
) -> None:
    """Give the verdict on a build and its trial. After `unable`, another runner may try."""
    problem = body.problem or "its build or its trial failed"
    verdict = Verdict(
        body.verdict == "passed", problem, body.label, body.games, body.build_log, body.trial_log
    )
    is_able = body.verdict != "unable"
    await dispatcher.report_build(bearer, runner, version_id, verdict, is_able=is_able)


@router.put("/bots/{assignment_id}/problem", status_code=204, dependencies=LEADER_ONLY)
async def report_problem(
    runner: RunnerId,
    assignment_id: Label,
    body: ProblemReport,
    bearer: AsRunner,
    dispatcher: Inject[Dispatcher],
) -> None:
    """Tell a bot's owner what keeps it from playing, or with null that nothing does."""
    dispatcher.report_problem(bearer, runner, assignment_id, body.problem)


@router.put("/logs/{match_id}/{seat}", status_code=204, dependencies=LEADER_ONLY)
async def store_log(
    runner: RunnerId,
    match_id: Label,
    seat: Annotated[int, Path(ge=0, le=1000)],
    body: LogReport,
    bearer: AsRunner,
    dispatcher: Inject[Dispatcher],
) -> None:
    """Store the log of a recent match of one of this runner's bots, even if that has just left."""
    await dispatcher.report_log(bearer, runner, match_id, seat, body.log)
