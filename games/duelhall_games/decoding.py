"""Turns the bytes of a file that someone saved into text."""

from typing import NamedTuple


class Decoded(NamedTuple):
    text: str
    encoding: str
    """Such as `UTF-8` or `windows-1250`."""


def decode(content: bytes) -> Decoded:
    """Decodes UTF-8, UTF-16 with its byte order mark, or a code page such as Windows uses.

    It never fails: bytes that are no text give nonsense, which the caller's parser refuses.
    """
    from turbohtml.detect import Detection, detect  # Slow to import, and bots never need it.

    # Its letters nearly match those of windows-1250, which is what spreadsheets write.
    found = detect(content, Detection(excluded=frozenset({"ISO-8859-2"})))
    text = content.decode(found.codec or "utf-8", "replace")
    return Decoded(text.removeprefix("\ufeff"), found.encoding or "UTF-8")
