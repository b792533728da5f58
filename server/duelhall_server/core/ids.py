"""Makes ids that cannot be guessed, and are safe in a URL and as a command's argument."""

import secrets
from base64 import b64encode

_LENGTH = 12


def new_id() -> str:
    """Return 12 random letters and digits."""
    # One draw nearly always has enough. A draw for each letter would be a system call for each.
    letters = b""
    while len(letters) < _LENGTH:
        letters += b64encode(secrets.token_bytes(15)).translate(None, b"+/")
    return letters[:_LENGTH].decode()
