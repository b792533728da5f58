"""Certificates from an authority that exists for one test, and a client that trusts it."""

import ssl

import httpx
import trustme

from tests.support.wire import TIMEOUT_S, Site


class Authority:
    def __init__(self, folder):
        self._authority = trustme.CA()
        self._folder = folder
        self.file = folder / "authority.pem"
        self._authority.cert_pem.write_to_path(self.file)

    def issue(self, *hosts, name="hall", **dates):
        """Writes a certificate and its key, and returns the two paths."""
        issued = self._authority.issue_cert(*hosts, **dates)
        chain, key = self._folder / f"{name}.pem", self._folder / f"{name}.key"
        issued.cert_chain_pems[0].write_to_path(chain)
        issued.private_key_pem.write_to_path(key)
        return chain, key

    def client_context(self):
        return ssl.create_default_context(cafile=self.file)


class SecureSite(Site):
    """A server at an https:// address, as users who trust `context` reach it."""

    def __init__(self, url, context, source="127.0.0.1"):
        """`source` is the address that its requests come from."""
        super().__init__(url)
        self._context = context
        transport = httpx.AsyncHTTPTransport(verify=context, local_address=source)
        self._http = httpx.AsyncClient(transport=transport, trust_env=False, timeout=TIMEOUT_S)

    async def socket(self, codec="json", name=None, url=None, **arguments):
        return await super().socket(codec, name, url, ssl=self._context, **arguments)
