"""Which addresses a server offers to others on its network."""

from duelhall_server.app.listener import lan_urls, listen


def test_only_a_server_on_every_interface_has_addresses_for_the_lan():
    with listen("127.0.0.1", 0) as local, listen("0.0.0.0", 0) as everywhere:
        assert lan_urls(local) == []
        assert not [url for url in lan_urls(everywhere) if "127." in url or "0.0.0.0" in url]
