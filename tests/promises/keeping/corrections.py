"""Corrects the answers in which a release gave a wrong result. CHANGELOG.md names each."""

import json
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from unittest import mock

from duelhall_server.ladders import standings

_VOID = {"winner": None, "reason": "void"}


def corrected(answers):
    """Return a release's answers as they should have been."""
    voided = {match["id"] for match in answers["one /matches"]["matches"] if match["void"]}
    return json.loads(json.dumps(answers), object_hook=partial(_corrected, voided))


def _corrected(voided, fields):
    if fields.get("void") is True and "voided_result" not in fields:
        return fields | {"result": _VOID, "voided_result": fields["result"]}
    if fields.get("type") == "state" and fields["match"] in voided:
        return fields | {"result": _VOID}
    if "seasons" in fields:  # An open ladder ranks no deleted account.
        ranked = [row for row in fields["standings"] if not row["name"].startswith("deleted.")]
        return fields | {"standings": ranked}
    return fields


@contextmanager
def frozen_at_day_of(answers):
    """Work out standings as on the day of the answers, because idle days widen a deviation."""
    day = datetime.fromisoformat(answers["one /matches"]["matches"][0]["finished_at"])
    with mock.patch.object(standings, "utc_now", lambda: day):
        yield
