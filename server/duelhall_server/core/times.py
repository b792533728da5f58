"""Parses and formats times as people write them."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo


def parse_time(text: str, zone: tzinfo | None, *, closing: bool = False) -> datetime:
    """Parse an ISO 8601 time, and return it in UTC. Raises `ValueError` with examples.

    A time without a zone is in `zone`, or this machine's if that is None. A date alone means the
    start of that day, or its end if `closing` is set.
    """
    try:
        try:
            day = date.fromisoformat(text.strip()) + timedelta(days=closing)
            moment = datetime.combine(day, time())
        except ValueError:
            moment = datetime.fromisoformat(text.strip())
        return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        examples = "2027-03-01, 2027-03-01T17:00 or 2027-03-01T17:00Z"
        raise ValueError(f"{text[:40]!r} is not a time such as {examples}") from None


def format_time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def utc_now() -> datetime:
    return datetime.now(UTC)
