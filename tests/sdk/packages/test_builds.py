"""A package is built once, in a copy, and the cache survives whatever a build or a kill leaves."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from duelhall.launcher import LaunchError, TrustedLauncher
from duelhall.packages import (
    BuildError,
    MissingToolError,
    build_cache,
    build_output,
    build_package,
    builds,
    package_from_files,
)


def package_of(command, run="true", **files):
    manifest = f"build = {json.dumps(command)}\nrun = {json.dumps(run)}"
    return package_from_files("mine", {"bot.toml": manifest.encode(), **files})


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def build(cache):
    return lambda *args, **files: build_package(
        package_of(*args, **files), TrustedLauncher(), cache
    )


@pytest.fixture
def counted(tmp_path):
    """A build command, and a function that says how often it has run."""
    return f"echo >> {tmp_path}/runs", lambda: len((tmp_path / "runs").read_text())


def test_a_build_runs_once_for_each_content(build, counted):
    command, runs = counted
    command += "; cp data copy; echo done >&2"
    first, again, edited = (build(command, data=data) for data in (b"1", b"1", b"2"))
    assert (runs(), again.folder, again.log) == (2, first.folder, "done\n")
    assert [(each.folder / "copy").read_bytes() for each in (first, edited)] == [b"1", b"2"]


def test_builders_at_once_share_one_build(build, counted):
    command, runs = counted
    with ThreadPoolExecutor(4) as pool:
        folders = {each.folder for each in pool.map(build, [command] * 4)}
    assert (len(folders), runs()) == (1, 1)


def test_an_updated_tool_builds_again(build, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    for version in ("9", "10"):
        (tmp_path / "compiler").write_text(f"#!/bin/sh\necho {version}")
        (tmp_path / "compiler").chmod(0o755)
        assert build("compiler").log == f"{version}\n"


def test_a_build_with_no_sandbox_is_not_used_for_one(build, cache):
    launcher = TrustedLauncher()
    launcher.is_sandboxed = True
    assert build_package(package_of(""), launcher, cache).folder != build("").folder


def test_a_folder_s_name_does_not_follow_from_the_content(build, tmp_path):
    other = build_package(package_of(""), TrustedLauncher(), tmp_path / "other")
    assert not set(other.folder.parts[-2:]) & set(build("").folder.parts)


def test_a_build_whose_files_have_changed_is_made_again(build):
    (build("echo 1 > out").folder / "out").unlink()
    (out := build("echo 1 > out").folder / "out").chmod(0o644)
    out.write_text("changed")
    assert (build("echo 1 > out").folder / "out").read_text() == "1\n"


def test_scripts_from_windows_run_and_all_files_are_executable(build):
    script = b"\xef\xbb\xbf#!/bin/sh\r\necho > out\r\n"
    folder = build("./make.sh", **{"make.sh": script, "data": b"1\r\n"}).folder
    assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o555}
    assert [(folder / name).read_bytes() for name in ("out", "data")] == [b"\n", b"1\r\n"]


def test_a_failed_build_gives_its_output_and_leaves_nothing(build, cache):
    with pytest.raises(BuildError, match=r"mine: the build failed: .* code 3\nbad line") as caught:
        build(r"printf '\033[31mbad line\007'; exit 3")
    assert (type(caught.value), caught.value.log) == (BuildError, "bad line")
    assert not list((cache / "builds").iterdir())


@pytest.mark.parametrize(
    ("command", "run"),
    [("no-such-tool -O", "true"), ("true && no-such-tool", "true"), ("", "A=1 no-such-tool bot")],
)
def test_a_missing_tool_is_named(build, command, run):
    with pytest.raises(MissingToolError, match="`no-such-tool` is not installed"):
        build(command, run)


def test_a_missing_tool_chain_comes_with_how_to_get_it(cache, monkeypatch):
    monkeypatch.setenv("PATH", "")
    package = package_from_files("a.cpp", {"a.cpp": b"int main() {}"})
    with pytest.raises(MissingToolError, match=r"`g\+\+` is not .* install a C\+\+ compiler"):
        build_package(package, TrustedLauncher(), cache)


@pytest.mark.slow
@pytest.mark.parametrize(("command", "run"), [("private-tool", "true"), ("", "private-tool")])
def test_a_tool_that_the_sandbox_cannot_see_is_named(
    sandbox, cache, tmp_path, monkeypatch, command, run
):
    (tmp_path / "private-tool").touch(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with pytest.raises(MissingToolError, match="where the sandbox cannot run it"):
        build_package(package_of(command, run), sandbox, cache)


def test_a_command_may_fall_back_from_a_missing_tool(build):
    assert build("no-such-tool 2> errors || echo other").log == "other\n"


def test_a_build_must_make_what_run_starts(build):
    with pytest.raises(BuildError, match="the build made no such file"):
        build("touch a.out", "./bot")


def test_a_build_is_stopped_at_its_time_limit(build, monkeypatch):
    monkeypatch.setattr(builds, "BUILD_TIMEOUT_S", 0.05)
    with pytest.raises(BuildError, match="took more than"):
        build("sleep 60")


def test_an_unusable_cache_is_not_the_bot_s_fault(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DUELHALL_CACHE_DIR", str(tmp_path / "file"))
    with pytest.raises(LaunchError, match="set DUELHALL_CACHE_DIR"):
        build_package(package_of(""), TrustedLauncher())


@pytest.mark.parametrize("ending", ["", "; false"])
def test_the_links_that_a_build_leaves_are_never_followed(build, tmp_path, ending):
    (outside := tmp_path / "outside").mkdir(0o700)
    (canary := outside / "canary").touch(0o600)
    command = f"ln -s {outside} a; ln -s {canary} b; ln {canary} c; mkfifo d; mkdir -m 0 e{ending}"
    if ending:
        with pytest.raises(BuildError):
            build(command)
    else:
        folder = build(command).folder
        assert sorted(path.name for path in folder.iterdir()) == ["a", "b", "bot.toml", "c", "e"]
    assert [path.stat().st_mode & 0o777 for path in (outside, canary)] == [0o700, 0o600]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("seq 100 | xargs touch", "more than 100 files"),
        ("dd if=bot.toml of=huge bs=1048576 seek=600", "more than 512 MiB"),
        ("mkdir -p " + "a/" * 1200, "too long"),
    ],
    ids=["count", "size", "depth"],
)
def test_too_much_output_fails_and_is_removed(build, cache, monkeypatch, command, cause):
    monkeypatch.setattr(build_output, "MAX_OUTPUT_FILES", 100)
    with pytest.raises(BuildError, match=cause):
        build(command)
    assert not list((cache / "builds").iterdir())


@pytest.mark.parametrize(("limit", "value"), [("MAX_CACHED_BUILDS", 4), ("MAX_CACHE_BYTES", 4500)])
def test_a_full_cache_drops_the_oldest_build_that_is_not_in_use(build, monkeypatch, limit, value):
    monkeypatch.setattr(build_cache, limit, value)
    held = build("", data=bytes(1000))
    folders = [held.folder, *(build("", data=bytes(1000 + n)).folder for n in (1, 2, 3))]
    for hours, folder in zip((5, 4, 3, 2), folders, strict=True):
        os.utime(folder.parent, (0, time.time() - 3600 * hours))
    build("", data=bytes(1004))
    assert [folder.exists() for folder in folders] == [True, False, True, True]


def test_a_recent_build_stays_for_the_processes_that_were_sent_it(build, monkeypatch):
    monkeypatch.setattr(build_cache, "MAX_CACHED_BUILDS", 1)
    folder = build("", data=b"1").folder
    build("", data=b"2")
    assert folder.exists()


KILLED_BUILDER = """
import os, sys
from pathlib import Path
from duelhall.launcher import TrustedLauncher
from duelhall.packages import build_package, package_from_files

os.environ["BUILDER"] = str(os.getpid())
for manifest in sys.argv[2:]:
    package = package_from_files("mine", {"bot.toml": manifest.encode()})
    held = build_package(package, TrustedLauncher(), Path(sys.argv[1]))
    print(held.folder, flush=True)
"""


def test_a_killed_process_leaves_no_half_build_and_holds_no_build(build, cache, monkeypatch):
    command = 'echo half >> out; test -z "$BUILDER" || kill -9 $BUILDER; echo whole >> out'
    manifests = [package_of(each).files["bot.toml"] for each in ("", command)]
    arguments = [sys.executable, "-c", KILLED_BUILDER, cache, *manifests]
    killed = subprocess.run(arguments, stdout=subprocess.PIPE, text=True)
    assert killed.returncode == -9
    assert Path(killed.stdout.strip(), "bot.toml").exists()
    monkeypatch.setattr(build_cache, "MAX_CACHED_BUILDS", 1)
    monkeypatch.setattr(build_cache, "_MIN_IDLE_S", 0)
    built = build(command)
    assert (built.folder / "out").read_text() == "half\nwhole\n"
    assert [path.parent for path in cache.glob("builds/*/*/bot.toml")] == [built.folder]
