"""`audit`."""

import json
from typing import Annotated

import typer

from duelhall_cli.common import lasting_imports


def audit(
    db: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Replay this database's matches. It is only read."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Check that game logic runs on the server only. The exit status is 1 if a check fails."""
    with lasting_imports():
        import asyncio

        from uvicorn.loops.auto import auto_loop_factory

        from duelhall_ops.audit import run_audit
        from duelhall_protocol import DuelhallError

    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        findings = runner.run(run_audit(db))
    if as_json:
        print(json.dumps([finding._asdict() for finding in findings], indent=2))
    else:
        for finding in findings:
            print(f"{'pass' if finding.passed else 'FAIL'}  {finding.check:<9} {finding.detail}")
    if failed := [finding.check for finding in findings if not finding.passed]:
        raise DuelhallError(f"the audit failed: {', '.join(failed)}")
