"""Passwords stay out of messages, logs and command lines, and private files stay private."""

import logging
import os
import sys

import pytest

from duelhall import Client, DuelhallError
from duelhall_protocol.redaction import hide_passwords
from duelhall_server.core.logging_setup import start_logging
from duelhall_server.core.private_files import create_private
from duelhall_server.core.settings import read_settings


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("at nats://me:p/w#1@host:4222, then", "at nats://me:***@host:4222, then"),
        ("postgresql://me:p@ss@host/db", "postgresql://me:***@host/db"),
        ("postgresql://host/db?password=pw&user=me", "postgresql://host/db?password=***&user=me"),
        ("http://host:8765/a and me@example.org", "http://host:8765/a and me@example.org"),
    ],
)
def test_only_the_password_is_hidden(text, shown):
    assert hide_passwords(text) == shown


@pytest.mark.parametrize(
    "nats",
    ["me:s3cret@host", "nats://me:s3cret", "http://me:s3cret@host", "nats://me:s3cret@host:x"],
)
def test_a_malformed_nats_url_is_not_repeated(nats):
    with pytest.raises(DuelhallError, match=r"^--nats: give one or more URLs") as refusal:
        read_settings(nats=nats)
    assert "s3cret" not in str(refusal.value)


def test_settings_do_not_show_their_secrets():
    url = "://me:s3cret@host"
    settings = read_settings(db=f"postgresql{url}", nats=f"nats{url}", nats_password="s3cret")
    assert "s3cret" not in f"{settings} {settings!r}"


@pytest.mark.parametrize("url", ["https://me:s3cret@host", "me:s3cret@host"])
def test_a_password_in_a_server_s_address_is_not_repeated(url):
    with pytest.raises(DuelhallError) as refusal:
        Client(url)
    assert "s3cret" not in str(refusal.value)


async def test_a_mistyped_command_does_not_repeat_a_password(commands):
    line = await commands.fails("serve", "postgresql://me:s3cret@host/db")
    assert "postgresql://me:***@host/db" in line


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_a_library_s_error_does_not_put_a_password_in_the_log(log_format, capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging, "captureWarnings", lambda _: None)
    monkeypatch.setattr(logging.getLogger("duelhall_server"), "setLevel", lambda _: None)
    start_logging(log_format)
    url = "nats://me:s3cret@host"
    logging.getLogger("library").error("no %s", url, exc_info=ValueError(url))
    log = capsys.readouterr().err
    assert log.count("nats://me:***@host") == 2 and "s3cret" not in log


@pytest.fixture
def icacls(tmp_path, monkeypatch):
    """Stands in for Windows's program. It notes its arguments, and exits with $STATUS."""
    program = tmp_path / "icacls"
    program.write_text('#!/bin/sh\necho "$@" > "$0.arguments"\nexit "$STATUS"\n')
    program.chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(sys, "platform", "win32")
    return tmp_path / "icacls.arguments"


def test_on_windows_a_private_file_drops_its_folder_s_readers(icacls, tmp_path, monkeypatch):
    monkeypatch.setenv("STATUS", "0")
    create_private(file := tmp_path / "hall.db")
    assert file.exists() and icacls.read_text().startswith(f"{file} /inheritance:r /grant:r ")


def test_on_windows_a_file_that_cannot_be_private_is_refused(icacls, tmp_path, monkeypatch):
    monkeypatch.setenv("STATUS", "1")
    with pytest.raises(PermissionError, match="cannot keep other users out"):
        create_private(file := tmp_path / "hall.db")
    assert not file.exists()
