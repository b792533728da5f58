"""Keeps the uploaded zips in the database, in pieces so small that they hold up no move."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, delete, insert, select, update

from duelhall_protocol import Code, Refusal
from duelhall_server.core.ids import new_id
from duelhall_server.core.times import utc_now
from duelhall_server.db.database import Database
from duelhall_server.db.schema import package_chunks, packages

CHUNK_BYTES = 3 * 2**16
"""A multiple of 3, so that each chunk can be put into base64 by itself."""

# A package that nothing has claimed by then was left by a server that stopped in mid-upload.
_CLAIM_WITHIN = timedelta(hours=1)


@dataclass(eq=False)
class PackageStorage:
    database: Database

    async def save(self, archive: bytes) -> str:
        """Store a zip and return its id. It expires unless `claim` follows."""
        package_id = new_id()
        await self.database.write(_create, package_id)
        for position, start in enumerate(range(0, len(archive), CHUNK_BYTES)):
            data = archive[start : start + CHUNK_BYTES]
            await self.database.write(_add_chunk, package_id, position, data)
        return package_id

    async def stream(self, package_id: str, size: int) -> AsyncIterator[bytes]:
        """Yield a zip of that size in pieces. Refuses if it is deleted meanwhile."""
        for position in range(-(-size // CHUNK_BYTES)):
            yield await self.database.read(_read_chunk, package_id, position)

    async def delete_expired(self) -> None:
        for package_id in await self.database.read(_list_expired):
            while await self.database.write(_delete_piece, package_id):
                pass


def claim(db: Connection, package_id: str) -> None:
    """Keep a package until it is released."""
    db.execute(update(packages).filter_by(id=package_id).values(expires_at=None))


def release(db: Connection, package_id: str) -> None:
    """Leave a package for `PackageStorage.delete_expired`."""
    db.execute(update(packages).filter_by(id=package_id).values(expires_at=utc_now()))


def _create(db: Connection, package_id: str) -> None:
    db.execute(insert(packages).values(id=package_id, expires_at=utc_now() + _CLAIM_WITHIN))


def _add_chunk(db: Connection, package_id: str, position: int, data: bytes) -> None:
    db.execute(
        insert(package_chunks), {"package_id": package_id, "position": position, "data": data}
    )


def _read_chunk(db: Connection, package_id: str, position: int) -> bytes:
    query = select(package_chunks.c.data).filter_by(package_id=package_id, position=position)
    data: bytes | None = db.scalar(query)
    if data is None:
        raise Refusal(Code.NOT_FOUND, "this version has just been deleted")
    return data


def _list_expired(db: Connection) -> list[str]:
    return list(db.scalars(select(packages.c.id).where(packages.c.expires_at <= utc_now())))


def _delete_piece(db: Connection, package_id: str) -> bool:
    """Delete one chunk, or the package once it has none. Return whether more is left."""
    position = db.scalar(
        select(package_chunks.c.position).filter_by(package_id=package_id).limit(1)
    )
    if position is None:
        db.execute(delete(packages).filter_by(id=package_id))
    else:
        db.execute(delete(package_chunks).filter_by(package_id=package_id, position=position))
    return position is not None
