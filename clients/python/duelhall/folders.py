"""Removes a folder in which a bot has written, without following any link."""

import os
import secrets
import stat
from pathlib import Path


def remove_tree(folder: Path) -> None:
    """Delete a folder, even one that is too deep or too locked for `shutil.rmtree`."""
    folder.chmod(0o700)
    while children := list(folder.iterdir()):
        for child in children:
            if not is_real_folder(child.lstat()):
                child.unlink()
                continue
            child.chmod(0o700)
            for path in list(child.iterdir()):
                if is_real_folder(path.lstat()):
                    # Moving it to the top keeps every path short.
                    path.chmod(0o700)
                    path.rename(folder / secrets.token_hex(8))
                else:
                    path.unlink()
            child.rmdir()
    folder.rmdir()


def is_real_folder(status: os.stat_result) -> bool:
    """Return whether an `lstat` is a folder's. On Windows a junction only calls itself one."""
    return stat.S_ISDIR(status.st_mode) and not getattr(status, "st_reparse_tag", 0)
