"""Checks that the libraries of an optional feature are installed."""

from importlib.util import find_spec

from duelhall_protocol.errors import DuelhallError


def require_extra(extra: str, *modules: str) -> None:
    """Raise a `DuelhallError` that names the install command if one of `modules` is missing.

    `modules` are the top-level packages that the extra installs. They are looked for, not imported.
    """
    for module in modules:
        if find_spec(module) is None:
            raise DuelhallError(
                f"this needs {module}, which is not installed: run "
                f"`pip install 'duelhall[{extra}]'`, or in a checkout `uv sync --extra {extra}`"
            )
