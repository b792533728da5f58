"""Sets up the server's log, as text or as lines of JSON, with the passwords in URLs hidden."""

import json
import logging
from datetime import UTC, datetime

from duelhall_protocol.redaction import hide_passwords

# Only these are ever copied from a record, so that no object with a secret in it can be.
_FIELDS = ("event", "operator", "action", "subject", "match", "game", "reason")


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **{name: str(getattr(record, name)) for name in _FIELDS if hasattr(record, name)},
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps({name: hide_passwords(text) for name, text in line.items()})


class _TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return hide_passwords(super().format(record))


def start_logging(log_format: str, level: str = "info") -> None:
    """Send the log and Python's warnings to stderr, in place of any earlier handler."""
    handler = logging.StreamHandler()
    text = _TextFormatter("%(asctime)s %(message)s", "%H:%M:%S")
    handler.setFormatter(_JsonFormatter() if log_format == "json" else text)
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("duelhall_server").setLevel(level.upper())
