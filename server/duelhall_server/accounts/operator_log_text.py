"""Turns an entry of the operators' log into a sentence. A new action needs a phrase here."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from string import Formatter
from typing import Any

from duelhall_server.core.times import format_time

# What follows the operator's name. Details that a phrase does not use are listed after it.
_PHRASES = {
    "ban": "banned {subject}",
    "unban": "lifted the ban on {subject}",
    "bench": "benched {subject}",
    "unbench": "took {subject} off the bench",
    "reset password": "reset the password of {subject}",
    "revoke tokens": "signed {subject} out everywhere",
    "appoint operator": "made {subject} an operator",
    "dismiss operator": "dismissed {subject} as an operator",
    "abort match": "aborted the match {subject}",
    "void match": "voided the match {subject}",
    "create ladder": "created the ladder {subject} for {game}",
    "change ladder": "changed the ladder {subject}",
    "close ladder": "closed the ladder {subject}",
    "start season": "started a new season of the ladder {subject}",
    "ladder failing": "slowed the ladder {subject}, as its last {failures} matches were aborted "
    "or could not start",
    "withdraw": "withdrew {subject} from the ladder {ladder}",
    "create tournament": "created the tournament {subject} for {game}",
    "start tournament": "had the tournament {subject} start at {starts_at}",
    "reschedule tournament": "moved the start of the tournament {subject} to {starts_at}",
    "postpone tournament": "moved the start of the tournament {subject} to {starts_at}, as an "
    "outage had cut its check-in short",
    "tournament failing": "slowed the tournament {subject}, as its last {failures} matches could "
    "not start",
    "cancel tournament": "called off the tournament {subject}",
    "load pool": "loaded the card pool {subject} for {game}",
    "make pool default": "made {subject} the default card pool of {game}",
    "remove pool": "removed the card pool {subject} of {game}",
    "set registration": "set registration to “{subject}”",
    "import roster": "imported a roster into the group {subject}",
    "remove from roster": "removed entry {id} from the roster of {subject}",
    "create runner token": "made the runner token {subject}",
    "provide runner token": "made the runner token {subject}, in place of any of that name",
    "revoke runner token": "revoked the runner token {subject}",
    "export versions": "downloaded the code of the bots on the ladder {subject}",
    "export decks": "exported matches with their decks",
    "prune moves": "dropped the moves of the matches that ended before {before}",
}
_COMMANDS = {"appoint operator", "provide runner token", "prune moves"}
_LABELS = {
    "starts_at": "start",
    "ends_at": "end",
    "groups": "listed groups",
    "names": "listed accounts",
    "entries_per_owner": "entries for each owner",
    "games": "games for each pairing",
    "at_once": "matches at once",
    "check_in_ms": "check-in",
    "absence_ms": "absence allowed",
}
_WHEN_EMPTY = {"entries_per_owner": "no limit", "at_once": "no limit"}
_TIMES = {"until", "since", "before"}


def sentence(
    operator: str | None, action: str, subject: str | None, details: dict[str, Any]
) -> str:
    """Return a sentence that says who did what. An action without a phrase is given by name."""
    words = {key: _format_value(key, value) for key, value in details.items()}
    phrase = _PHRASES.get(action, "")
    blanks = {blank for _, blank, _, _ in Formatter().parse(phrase) if blank} - {"subject"}
    if phrase and blanks <= words.keys():
        phrase_text = phrase.format_map(words | {"subject": subject})
    else:
        phrase_text, blanks = f"did “{action}”" + (f" to {subject}" if subject else ""), set()
    rest = {key: text for key, text in words.items() if key not in blanks}
    if details.get("name") == subject:
        rest.pop("name", None)
    # An empty term is worth listing only in a change, where it replaces a value.
    if not action.startswith("change "):
        rest = {key: text for key, text in rest.items() if details[key] not in (None, [], {})}
    who = operator or ("A command on the database" if action in _COMMANDS else "The server")
    return " ".join([f"{who} {phrase_text}.", *_detail_sentences(rest)])


def _detail_sentences(words: dict[str, str]) -> Iterator[str]:
    for key, text in words.items():
        label = _LABELS.get(key, key.replace("_", " "))
        yield f"{label.capitalize()}: {text}{'' if text.endswith(('.', '!', '?')) else '.'}"


def _format_value(key: str, value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case {"initial_ms": initial, "increment_ms": increment}:
            return f"{_format_duration(initial)} + {_format_duration(increment)} a move"
        case dict() if value:
            return ", ".join(
                f"{k.replace('_', ' ')} {_format_value(k, v)}" for k, v in value.items()
            )
        case list() if value:
            return ", ".join(_format_value(key, each) for each in value)
        case None | dict() | list():
            return _WHEN_EMPTY.get(key, "none")
        case int() if key.endswith("_ms"):
            return _format_duration(value)
        case str() if key.endswith("_at") or key in _TIMES:
            with suppress(ValueError):
                return format_time(datetime.fromisoformat(value))
        case str() if key == "rules":
            return value[:12]
    return str(value)


def _format_duration(ms: int) -> str:
    return f"{ms // 60_000} min" if ms >= 120_000 and ms % 60_000 == 0 else f"{ms / 1000:g} s"
