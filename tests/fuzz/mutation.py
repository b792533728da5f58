"""Mutates valid input at random. A case's number is its seed, so a longer run repeats a shorter."""

import copy
import os
import re
import reprlib
import traceback
from collections import Counter
from random import Random

SCALE = float(os.environ.get("FUZZ_SCALE", "1"))

NUMBERS = [0, 1, -1, 2, 35, 36, 49, 50, 80, 127, 128, 255, 256, 999, 1000, 32_768, 999_999]
NUMBERS += [1_000_000, 1_000_001, 2**31 - 1, 2**31, -(2**31) - 1, 2**53 + 1, 2**63 - 1, 2**63]
NUMBERS += [2**64 - 1, 2**64, -(2**63) - 1, 10**400]
TEXTS = ["", " ", "\0", "a\0b", "\ud800", "a\udfffb", "\n", "\r\n", "\x1b[2J", "\x85", "\u2028"]
TEXTS += ["é", "İ", "ß" * 64, "\U0001f0a1", "\u0663", "²", "%", "_", "\\", "'", '"', "{0}", "%s"]
TEXTS += ["..", "/", "=1+1", "x" * 64, "x" * 65, "x" * 3000, "9" * 18, "9" * 19, "9" * 5000]
TEXTS += ["-1", "1e999", "nan", "true", "null", "random", "__class__"]
_FIRST_AND_LAST = ["0001-01-01", "9999-12-31", "0001-01-01T00:00+23:59", "9999-12-31T23:59-23:59"]
TEXTS += _FIRST_AND_LAST
TEXTS += ["2000-01-01T00:00+23:59", "2999-12-31T23:59:59.999999-23:59", "2027-02-30", "2027-W53"]
OTHERS = [None, True, False, 0.5, -0.0, 1e308, float("inf"), float("nan"), [], {}, [[]], [None]]
ODDITIES = [*NUMBERS, *TEXTS, *OTHERS]

_BYTES = [b"\0", b"\xff", b"\xed\xa0\x80", b"\xef\xbb\xbf", *(bytes([b]) for b in b'()[]{}",;\r\n')]
_BYTES += [str(odd).encode() for odd in ODDITIES if not re.search("[\ud800-\udfff]", str(odd))]
_WORD = re.compile(rb"[\w.#:-]+|\s+|.", re.DOTALL)


def numbered(cases):
    return [(number, Random(number)) for number in range(max(1, round(cases * SCALE)))]


def fuzz(cases, make, use, refusals):
    """Check that `use` accepts or refuses each input from `make(rng)`, and does some of each."""
    outcomes, crashes = Counter(), {}
    for number, rng in numbered(cases):
        given = make(rng)
        try:
            use(given, rng)
            outcomes["taken"] += 1
        except refusals as refusal:
            outcomes["refused"] += 1
            if not can_be_shown(str(refusal)):
                crashes.setdefault(
                    "words", f"case {number}: {str(refusal)!r:.300} is unfit to show"
                )
        except Exception as crash:
            place = traceback.extract_tb(crash.__traceback__)[-1]
            trace = "".join(traceback.format_exception(crash, limit=-3))
            report = f"case {number}: {reprlib.repr(given)}\n{trace[-1500:]}"
            crashes.setdefault((type(crash), place.filename, place.lineno), report)
    print(dict(outcomes))  # With -s, to see how far the cases get.
    assert not crashes, "\n".join(crashes.values())
    assert outcomes["taken"] and outcomes["refused"], outcomes


def can_be_shown(message):
    """Return whether a message is non-empty, short, and free of control characters."""
    return 0 < len(message) < 2000 and message.isprintable()


def mutated(value, rng, oddities=ODDITIES):
    """Return a copy of JSON-like data with a few parts changed."""
    root = [copy.deepcopy(value)]
    for _ in range(rng.choice([1, 1, 1, 2, 3, 6])):
        places = list(_places(root))
        holder, key = rng.choice(places[1:] or places)
        old, roll = holder[key], rng.random()
        if roll < 0.1 and holder is not root:
            del holder[key]
        elif roll < 0.2 and isinstance(holder, dict):
            holder[rng.choice([*TEXTS, *(k for _, k in places if isinstance(k, str))])] = old
            if rng.random() < 0.5:
                del holder[key]
        elif roll < 0.45:
            same_type = [h[k] for h, k in places if type(h[k]) is type(old)]
            holder[key] = copy.deepcopy(rng.choice(same_type))
        elif roll < 0.85:
            holder[key] = _same_type_value(old, rng, oddities)
        elif roll < 0.87:
            holder[key] = nested(rng.choice([3, 40, 150]))
        else:
            holder[key] = copy.deepcopy(rng.choice(oddities))
    return root[0]


def with_each_worst(value):
    """Yield copies in which each field in turn has a value that databases often mishandle."""
    for number, (holder, key) in enumerate(_places(value)):
        if isinstance(holder[key], str):
            is_time = re.match(r"\d{4}-\d\d-", holder[key])
            worst = _FIRST_AND_LAST if is_time else ["a\0b", "a\udfffb"]
        else:
            worst = [2**31, 10**18 - 1, 2**63] if type(holder[key]) is int else []
        for odd in worst:
            copied_holder, _ = list(_places(changed := copy.deepcopy(value)))[number]
            copied_holder[key] = odd
            yield changed


def nested(levels, innermost=0):
    for _ in range(levels):
        innermost = [innermost]
    return innermost


def _places(holder):
    for key in list(holder) if isinstance(holder, dict) else range(min(len(holder), 300)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])


def _same_type_value(old, rng, oddities):
    """Return an odd value of the same type, which passes type checks and so gets further."""
    if isinstance(old, list):
        return copy.deepcopy(rng.choice([[], old[:1], old[::-1], old * 2, old[:1] * 70]))
    if isinstance(old, str) and rng.random() < 0.4:
        return garbled(old.encode(errors="replace"), rng).decode(errors="replace")
    same_type = [odd for odd in oddities if type(odd) is type(old)]
    return copy.deepcopy(rng.choice(same_type or oddities))


def garbled(content, rng, vocabulary=()):
    """Return a copy of a file's bytes with a few bytes, words or stretches changed."""
    words = _WORD.findall(content) or [b""]
    for _ in range(rng.choice([1, 1, 1, 2, 3, 6])):
        at, roll = rng.randrange(len(words)), rng.random()
        stretch = slice(at, at + rng.choice([1, 1, 2, 5, 30]))
        if roll < 0.15:
            words[stretch] = [b""]
        elif roll < 0.25:
            words[stretch] *= rng.choice([2, 2, 40])
        elif roll < 0.3:
            del words[at + 1 :]
        elif roll < 0.4:
            word = bytearray(words[at] or b"a")
            word[rng.randrange(len(word))] = rng.randrange(256)
            words[at] = bytes(word)
        elif roll < 0.6:
            words[at] = rng.choice(_BYTES) + rng.choice([b"", words[at]])
        else:
            named = [place for place, word in enumerate(words) if word[:1].isalnum()] or [at]
            others = vocabulary if vocabulary and roll < 0.8 else [words[rng.choice(named)]]
            words[rng.choice(named)] = rng.choice(others)
    return b"".join(words)
