"""The answers of a release that were wrong results, put right. CHANGELOG.md names each."""

import json
from contextlib import contextmanager
from datetime import datetime
from unittest import mock

from duelhall_server.storage import standings


def corrected(answers):
    return json.loads(json.dumps(answers), object_hook=_corrected)


def _corrected(fields):
    if fields.get("void") is True and "voided_result" not in fields:
        void = {"winner": None, "reason": "void"}
        return fields | {"result": void, "voided_result": fields["result"]}
    if "seasons" in fields:  # An open ladder ranks no deleted account.
        ranked = [row for row in fields["standings"] if not row["name"].startswith("deleted.")]
        return fields | {"standings": ranked}
    return fields


@contextmanager
def on_the_day_of(answers):
    """Makes the standings those of the day of the answers, as idle days widen a deviation."""
    day = datetime.fromisoformat(answers["one /matches"]["matches"][0]["finished_at"])
    with mock.patch.object(standings, "utc_now", lambda: day):
        yield
