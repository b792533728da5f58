"""The listening socket, and the name in a Host header."""

import pytest

from duelhall_protocol import DuelhallError
from duelhall_protocol.listening import host_name, listen


def test_a_port_in_use_is_refused_with_the_callers_advice():
    with listen("127.0.0.1", 0, if_in_use="") as taken:
        port = taken.getsockname()[1]
        with pytest.raises(DuelhallError, match=f"^port {port} is in use; try another$"):
            listen("127.0.0.1", port, if_in_use="try another")


@pytest.mark.parametrize(
    ("header", "name"),
    [("LocalHost.:80", "localhost"), ("[::1]:80", "::1"), ("[::1]", "::1"), ("a:b", "a:b")],
)
def test_a_host_name_loses_its_port_brackets_and_capitals(header, name):
    assert host_name(header) == name
