"""Creates files that other users of the machine cannot read."""

import subprocess
import sys
from pathlib import Path

# The file's owner, the system and the administrators, whatever Windows's language calls them.
_WINDOWS_READERS = ("*S-1-3-4:F", "*S-1-5-18:F", "*S-1-5-32-544:F")


def create_private(file: Path) -> None:
    """Create an empty file unless it exists. Raises `OSError` if it cannot be made private."""
    if file.exists():
        return
    file.touch(mode=0o600)
    if sys.platform == "win32":  # Windows ignores the mode, and uses the folder's permissions.
        command = ["icacls", str(file.absolute()), "/inheritance:r", "/grant:r", *_WINDOWS_READERS]
        try:
            subprocess.run(command, check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError):
            file.unlink()
            cause = "its drive cannot keep other users out; choose a folder on an NTFS drive"
            raise PermissionError(0, cause, str(file)) from None
