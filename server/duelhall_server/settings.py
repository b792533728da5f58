"""What an operator can set. Each field is also the variable DUELHALL_<NAME>."""

import ipaddress
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import limits
from pydantic import AfterValidator, Field, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from duelhall_protocol import DuelhallError


def _rate(text: str) -> str:
    limits.parse(text)
    return text


def _networks(text: str) -> str:
    return ",".join(str(ipaddress.ip_network(each)) for each in text.replace(",", " ").split())


def _brokers(text: str) -> str:
    urls = [urlsplit(each) for each in text.replace(",", " ").split()]
    if not urls or not all(
        u.scheme in ("nats", "tls") and u.hostname and u.port != 0 for u in urls
    ):
        raise ValueError("give one or more URLs such as nats://127.0.0.1:4222")
    return ",".join(url.geturl() for url in urls)


Rate = Annotated[str, AfterValidator(_rate)]


class Settings(BaseSettings):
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

    no_rate_limits: bool = False
    """Lifts every limit below."""

    spacing_ms: Annotated[float, Field(ge=0, le=1000)] = 4
    request_rate: Rate = "500 per 5 seconds"
    address_request_rate: Rate = "10000 per 5 seconds"
    abuse_rate: Rate = "2000 per minute"
    http_rate: Rate = "1000 per 5 seconds"
    sign_up_rate: Rate = "300 per hour"
    sign_in_rate: Rate = "60 per minute"
    guess_rate: Rate = "100 per hour"
    guarded_sign_in_rate: Rate = "3 per minute"
    study_rate: Rate = "600 per minute"
    connections_per_address: PositiveInt = 512
    http_connections_per_address: PositiveInt = 1024
    connections_per_account: PositiveInt = 16
    matches_per_account: PositiveInt = 100
    challenges_per_account: PositiveInt = 100
    invitations_per_account: PositiveInt = 50
    watches_per_connection: PositiveInt = 100
    bots_per_owner: PositiveInt = 25
    decks_per_account: PositiveInt = 200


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
