"""Reads a roster without a server."""

from duelhall_server.accounts.roster_files import read_roster_file


def read_roster(content):
    """Return the people in a roster whose headings are all recognised."""
    return list(read_roster_file(content, {}).people)
