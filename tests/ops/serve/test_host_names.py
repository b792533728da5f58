"""Which Host a server answers to, and that a sub-path is refused by cause."""

import socket

import pytest

from duelhall import Client, DuelhallError
from duelhall_server.app.listener import listen, url_of
from duelhall_server.app.tls import certificate_of
from duelhall_server.core.settings import Settings, read_settings
from tests.support.certificates import Authority

ADDRESSES = ["192.168.1.20:8765", "[fd00::20]:8765", "localhost"]
LOCAL_NAMES = ["laptop", "Laptop.local:8765", "laptop.lan", "laptop.home.arpa", "pc7.uni.example."]
FOREIGN_NAMES = ["evil.example", "pc7.evil.example", "192.168.1.20.evil.example", "local.example"]


async def answered(server, hosts):
    answers = {host: await server.http("GET", "/games", headers={"Host": host}) for host in hosts}
    assert all(each.is_success or "--public-host" in each.text for each in answers.values())
    return [host for host, answer in answers.items() if answer.is_success]


@pytest.mark.parametrize(
    ("bound", "known"), [("0.0.0.0", ADDRESSES + LOCAL_NAMES), ("127.0.0.1", ADDRESSES)]
)
async def test_no_foreign_name_is_answered(start_server, monkeypatch, bound, known):
    monkeypatch.setattr(socket, "getfqdn", lambda: "pc7.uni.example")
    server = await start_server(host=bound)
    assert await answered(server, ADDRESSES + LOCAL_NAMES + FOREIGN_NAMES) == known


async def test_public_hosts_are_read_as_people_type_them(start_server):
    server = await start_server(
        public_host="https://Hall.example:8443/, other.example bücher.example"
    )
    hosts = ["hall.example", "other.example:443", "xn--bcher-kva.example"]
    assert await answered(server, hosts + FOREIGN_NAMES) == hosts


@pytest.mark.parametrize(
    ("names", "printed"),
    [(["*.halls.example", "hall.example"], "hall.example"), (["*.uni.example"], "a.uni.example")],
)
def test_the_printed_address_is_one_that_the_certificate_is_for(tmp_path, names, printed):
    chain, key = Authority(tmp_path).issue(*names)
    settings = Settings(tls_cert=chain, tls_key=key, public_host="other.example,a.uni.example")
    with listen("127.0.0.1", 0) as port:
        url = url_of(port, certificate_of(settings))
        assert url == f"https://{printed}:{port.getsockname()[1]}"


async def test_a_sub_path_is_refused_by_the_settings_the_server_and_the_sdk(server):
    with pytest.raises(DuelhallError, match=r"--public-host.*sub-path"):
        read_settings(public_host="https://uni.example/duelhall")
    answer = await server.http("GET", "/games", headers={"X-Forwarded-Prefix": "/duelhall"})
    assert answer.status_code == 404 and "sub-path" in answer.text
    url = f"{server.url}/duelhall"
    answer = await server.http("GET", "/games", url=url, headers={"X-Forwarded-For": "192.0.2.1"})
    assert answer.status_code == 404 and "sub-path" in answer.text
    with pytest.raises(DuelhallError, match="sub-path"):
        Client(url)
