"""The server's log, as text or as a line of JSON for each record."""

import json
import logging
from datetime import UTC, datetime

from duelhall_protocol.redaction import hide_passwords

# Only these are ever copied from a record, so that no object with a secret in it can be.
_FIELDS = ("event", "operator", "action", "subject", "match", "game", "reason")


class JsonLines(logging.Formatter):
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


class _TextLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return hide_passwords(super().format(record))


def start_logging(log_format: str, level: str = "info") -> None:
    handler = logging.StreamHandler()
    text = _TextLines("%(asctime)s %(message)s", "%H:%M:%S")
    handler.setFormatter(JsonLines() if log_format == "json" else text)
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("duelhall_server").setLevel(level.upper())
