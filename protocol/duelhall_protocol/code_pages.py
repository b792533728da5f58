"""The code pages that can be named for an uploaded text file that is not Unicode."""

from typing import Literal, TypeAlias

CodePage: TypeAlias = Literal[
    "windows-1250",
    "windows-1251",
    "windows-1252",
    "windows-1253",
    "windows-1254",
    "windows-1257",
    "macintosh",
]
