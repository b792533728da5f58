"""What an operator can set. Each field is also the variable DUELHALL_<NAME>."""

import ipaddress
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, PositiveInt, ValidationError
from pydantic_settings import SettingsConfigDict

from duelhall_protocol import DuelhallError
from duelhall_server.access_settings import AccessSettings


def _networks(text: str) -> str:
    return ",".join(str(ipaddress.ip_network(each)) for each in text.replace(",", " ").split())


def _brokers(text: str) -> str:
    urls = [urlsplit(each) for each in text.replace(",", " ").split()]
    if not urls or not all(
        u.scheme in ("nats", "tls") and u.hostname and u.port != 0 for u in urls
    ):
        raise ValueError("give one or more URLs such as nats://127.0.0.1:4222")
    return ",".join(url.geturl() for url in urls)


class Settings(AccessSettings):
    model_config = SettingsConfigDict(env_prefix="DUELHALL_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8765
    db: str = Field(default="sqlite:///duelhall.db", repr=False)
    nats: Annotated[str, AfterValidator(_brokers)] | None = Field(default=None, repr=False)
    """Servers that share it and `db` are one service."""

    workers: Annotated[int, Field(ge=1, le=256)] = 1
    public_host: str | None = None
    """A name that a server on loopback also answers to, for a proxy in front of it."""

    trusted_proxies: Annotated[str, AfterValidator(_networks)] = ""
    """The addresses or networks whose X-Forwarded-For is believed."""

    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning"] = "info"

    pairing_ms: PositiveInt = 2000
    bench_timeouts: PositiveInt = 3
    bench_ms: PositiveInt = 10 * 60_000
    restart_pause_ms: PositiveInt = 60_000
    absence_ms: PositiveInt = 30 * 60_000
    challenge_ms: PositiveInt = 120_000
    invitation_ms: PositiveInt = 60 * 60_000
    hello_ms: PositiveInt = 30_000
    keepalive_ms: PositiveInt = 20_000
    close_ms: PositiveInt = 10_000
    storage_ms: PositiveInt = 10_000
    lease_ms: Annotated[int, Field(ge=200, le=600_000)] = 5000
    outbox_bytes: PositiveInt = 2 * 1024 * 1024


def read_settings(**flags: Any) -> Settings:
    """Flags that were given win over variables, and those over the defaults."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as invalid:
        first = invalid.errors()[0]
        name = str(first["loc"][0])
        source = (
            f"DUELHALL_{name.upper()}" if flags.get(name) is None else f"--{name.replace('_', '-')}"
        )
        raise DuelhallError(f"{source}: {first['msg']}") from None
