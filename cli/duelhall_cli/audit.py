"""The `audit` command."""

from typing import Annotated

import typer

from duelhall_cli.common import gc_paused
from duelhall_cli.printing import print_json
from duelhall_protocol import DuelhallError


def audit(
    db: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Replay this database's matches. It is only read."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Check that game logic runs on the server only. The exit status is 1 if a check fails."""
    with gc_paused():
        import asyncio

        from uvicorn.loops.auto import auto_loop_factory

        from duelhall_ops.audit import run_audit

    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        findings = runner.run(run_audit(db))
    if as_json:
        print_json([finding._asdict() for finding in findings])
    else:
        for finding in findings:
            print(f"{'pass' if finding.passed else 'FAIL'}  {finding.check:<9} {finding.detail}")
    if failed := [finding.check for finding in findings if not finding.passed]:
        raise DuelhallError(f"the audit failed: {', '.join(failed)}")
