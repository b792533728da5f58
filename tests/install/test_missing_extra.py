"""What a user is told when the libraries of an extra are missing."""

import sys

import pytest

from duelhall_protocol.errors import DuelhallError
from duelhall_protocol.extras import require_extra


def test_a_missing_module_is_one_line_that_names_the_install_command():
    with pytest.raises(DuelhallError) as raised:
        require_extra("lab", "json", "a_module_that_is_absent")
    (line,) = str(raised.value).splitlines()
    assert "a_module_that_is_absent" in line
    assert "pip install 'duelhall[lab]'" in line


def test_a_module_that_is_present_is_not_imported(tmp_path, monkeypatch):
    (tmp_path / "a_heavy_library.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    require_extra("lab", "a_heavy_library")
    assert "a_heavy_library" not in sys.modules
