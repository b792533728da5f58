"""Certificates from an authority that exists for one test."""

import ssl

import trustme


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
