"""The command lines in the manual agree with the command line."""

import shlex

import typer

from duelhall_cli.main import app
from tests.support.docs import code_blocks


def test_the_manual_names_only_commands_and_flags_that_exist():
    text = "".join(code_blocks("operators") + code_blocks("game-designers"))
    lines = [line for line in text.replace("\\\n", "").splitlines() if line.startswith("duelhall ")]
    assert len(lines) > 20
    for line in lines:
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)[1:]
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= flags, line
