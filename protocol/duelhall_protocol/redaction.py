"""Keeps the passwords in URLs out of messages and logs."""

import re

# As far as the last @, because people leave / and @ unescaped in a password.
_IN_LOGIN = re.compile(r"(://[^\s:/@]*:)\S*@")
_IN_QUERY = re.compile(r"([?&]\w*password=)[^\s&]*", re.IGNORECASE)


def hide_passwords(text: str) -> str:
    """Return the text with *** in place of the password of each URL in it."""
    return _IN_QUERY.sub(r"\1***", _IN_LOGIN.sub(r"\1***@", text))
