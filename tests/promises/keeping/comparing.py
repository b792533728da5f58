"""Compares what a release stored with what this version reads from it."""

import hashlib
import math
from pathlib import Path

ROOT = Path(__file__).parents[3]
KEPT = ROOT / "tests" / "promises" / "kept"
MIGRATIONS = ROOT / "migrations" / "duelhall_migrations" / "versions"
HASHES = "hashes.json"


def find_losses(old, new, path=""):
    """Yield a line for each difference between two JSON values, except for added fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            at = f"{path}.{name}".lstrip(".")
            yield from find_losses(value, new[name], at) if name in new else [f"{at} is gone"]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from find_losses(*pair, f"{path}[{index}]")
    elif not _is_same(old, new):
        yield f"{path} was {old!r:.200}, and is {new!r:.200}"


def _is_same(old, new):
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=1e-9, abs_tol=1e-12)
    return old == new and isinstance(old, bool) == isinstance(new, bool)


def hashes(folder, migrations=MIGRATIONS):
    """Return the hash of each file in a release's folder, and of each migration."""
    own = (path for path in folder.rglob("*") if path.is_file() and path.name != HASHES)
    found = {path.relative_to(folder).as_posix(): path.read_bytes() for path in own}
    for path in migrations.glob("[0-9]*.py"):  # Git may give these another line ending.
        found[f"the migration {path.name}"] = path.read_bytes().replace(b"\r\n", b"\n")
    return {name: hashlib.sha256(found[name]).hexdigest() for name in sorted(found)}
