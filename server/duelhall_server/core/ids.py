"""Makes ids that cannot be guessed, and are safe in a URL and as a command's argument."""

import secrets
import string

_ALPHABET = string.ascii_letters + string.digits


def new_id() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(12))
