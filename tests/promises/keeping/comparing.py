"""Whether all that was there is still there."""

import hashlib
import math
from pathlib import Path

ROOT = Path(__file__).parents[3]
KEPT = ROOT / "tests" / "promises" / "kept"
MIGRATIONS = ROOT / "migrations" / "duelhall_migrations" / "versions"
HASHES = "hashes.json"


def losses(then, now, where=""):
    """A later version may add fields, and nothing else."""
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            at = f"{where}.{name}".lstrip(".")
            yield from losses(value, now[name], at) if name in now else [f"{at} is gone"]
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for place, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{where}[{place}]")
    elif not _is_same(then, now):
        yield f"{where} was {then!r:.200}, and is {now!r:.200}"


def _is_same(then, now):
    if isinstance(then, float) and isinstance(now, float):
        return math.isclose(then, now, rel_tol=1e-9, abs_tol=1e-12)
    return then == now and isinstance(then, bool) == isinstance(now, bool)


def hashes(folder, migrations=MIGRATIONS):
    """Of a release's folder, and of the migrations."""
    own = (path for path in folder.rglob("*") if path.is_file() and path.name != HASHES)
    found = {path.relative_to(folder).as_posix(): path.read_bytes() for path in own}
    for path in migrations.glob("[0-9]*.py"):  # Git may give these another line ending.
        found[f"the migration {path.name}"] = path.read_bytes().replace(b"\r\n", b"\n")
    return {name: hashlib.sha256(found[name]).hexdigest() for name in sorted(found)}
