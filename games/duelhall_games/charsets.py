"""Decodes text files whose character set is not known."""

from typing import NamedTuple

_UNICODE = frozenset({"UTF-8", "UTF-8-SIG", "UTF-16LE", "UTF-16BE"})


class Decoded(NamedTuple):
    """A file's text, and the code page that it was read in."""

    text: str
    code_page: str | None
    """Such as `windows-1250`. None for Unicode and plain ASCII, which cannot be misread."""


def decode(content: bytes, code_page: str | None = None) -> Decoded:
    """Decode UTF-8, UTF-16 with a byte order mark, or a code page such as Windows uses.

    A file does not state its code page, so that is inferred unless it is given. This never fails:
    bytes that are not text give nonsense, which the caller's parser refuses.
    """
    from turbohtml.detect import Detection, detect  # Slow to import, and bots never need it.

    # The letters of ISO-8859-2 nearly match those of windows-1250, which spreadsheets write.
    inferring = Detection(excluded=frozenset({"ISO-8859-2"}))
    found = detect(content, Detection(allowed=_UNICODE) if code_page else inferring)
    text = content.decode(found.codec or code_page or "utf-8", "replace").removeprefix("\ufeff")
    is_certain = found.encoding in _UNICODE or content.isascii()
    return Decoded(text, None if is_certain else found.encoding or code_page)
