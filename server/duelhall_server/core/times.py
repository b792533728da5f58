"""Times as people type them."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo


def parse_time(text: str, zone: tzinfo | None, *, closing: bool = False) -> datetime:
    """ISO 8601, in `zone` unless it names its own. None is this machine's.

    A date alone is its first moment or, for something `closing`, the end of that day.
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
