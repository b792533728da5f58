"""The settings of a server. Each field is also the variable DUELHALL_<NAME>."""

import ipaddress
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PositiveInt, ValidationError
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from duelhall_protocol import DuelhallError
from duelhall_protocol.validation import explain
from duelhall_server.core.access_settings import AccessSettings
from duelhall_server.core.nats_urls import read_nats_urls


def _parse_networks(text: str) -> str:
    return ",".join(str(ipaddress.ip_network(each)) for each in text.replace(",", " ").split())


def _check_nats_urls(text: str) -> str:
    read_nats_urls(text)
    return text


def _parse_host_names(text: str) -> str:
    """Return the bare names with commas between, also of a URL like https://hall.example.org:8443/."""
    names = []
    for written in text.replace(",", " ").split():
        host, _, path = re.sub("^https?://", "", written).partition("/")
        if path.strip("/"):
            raise ValueError("Duelhall cannot be served under a sub-path; give a host's name alone")
        name = re.sub(r"(?<=[^:]):\d+$", "", host).strip("[]").rstrip(".")
        names.append(name.encode("idna").decode().lower())
    return ",".join(names)


class Settings(AccessSettings):
    """All that an operator can set.

    It holds only what it is given, so that a private server, such as the arena's, takes nothing
    from the shell. `read_settings` adds the variables.
    """

    model_config = SettingsConfigDict(env_prefix="DUELHALL_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8765
    db: str = Field(default="sqlite:///duelhall.db", repr=False)
    nats: Annotated[str, AfterValidator(_check_nats_urls)] | None = Field(default=None, repr=False)
    """The URLs of NATS. Servers that share it and `db` are one service."""

    nats_password: str | None = Field(default=None, repr=False)
    """The password of the user in `nats`, or a token if there is no user. It has no escapes."""

    ca_file: Path | None = None
    """The certificate of a private authority, to trust for a tls:// NATS."""

    workers: Annotated[int, Field(ge=1, le=256)] = 1
    public_host: Annotated[str, AfterValidator(_parse_host_names)] | None = None
    """More names to answer to, with commas between."""

    tls_cert: Path | None = None
    """A PEM file with the certificate and its chain. With it the port speaks HTTPS."""

    tls_key: Path | None = None
    """A PEM file with the certificate's key, unless that is in `tls_cert` too."""

    trusted_proxies: Annotated[str, AfterValidator(_parse_networks)] = ""
    """The addresses or networks whose X-Forwarded-For is believed."""

    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning"] = "info"

    pairing_ms: PositiveInt = 2000
    ladder_delay_ms: PositiveInt = 5
    """How much longer than usual a match may take to start before the ladders slow down."""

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
    runner_lease_ms: Annotated[int, Field(ge=200, le=600_000)] = 15_000
    hosted_move_ms: PositiveInt = 200
    review_ms: PositiveInt = 300_000
    hint_ms: PositiveInt = 15_000
    outbox_bytes: PositiveInt = 2 * 1024 * 1024

    @property
    def public_hosts(self) -> list[str]:
        return self.public_host.split(",") if self.public_host else []

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return (init_settings,)


def read_settings(**flags: Any) -> Settings:
    """Return the settings from the flags that are not None, then the variables, then the defaults.

    Raises a `DuelhallError` that names the flag or the variable at fault.
    """
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        return Settings(**EnvSettingsSource(Settings)() | given)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        name = str(first["loc"][0])
        source = (
            f"DUELHALL_{name.upper()}" if flags.get(name) is None else f"--{name.replace('_', '-')}"
        )
        raise DuelhallError(explain(first, [source])) from None


def read_database_url(flag: str | None) -> str:
    """Return the `db` setting alone, so that a fault in another variable stops nothing."""
    if flag is not None:
        return flag
    return str(EnvSettingsSource(Settings)().get("db", Settings().db))
