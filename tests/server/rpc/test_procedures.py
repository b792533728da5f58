"""Nodes of one version agree on the names and parameters of the calls between them."""

import inspect
import json
import pkgutil
from pathlib import Path

import duelhall_server
from duelhall_server.rpc.peers import RPC_VERSION

SNAPSHOT = Path(__file__).with_name("procedures.json")


def procedures():
    modules = pkgutil.walk_packages(duelhall_server.__path__, "duelhall_server.")
    found = {
        member
        for module in modules
        for _, owner in inspect.getmembers(pkgutil.resolve_name(module.name), inspect.isclass)
        for member in vars(owner).values()
        if inspect.isfunction(member) and hasattr(member, "procedure_name")
    }
    return sorted(
        f"{each.procedure_name}({', '.join(list(inspect.signature(each).parameters)[1:])})"
        for each in found
    )


def test_the_procedures_are_those_of_the_snapshot():
    current = {"version": RPC_VERSION, "procedures": procedures()}
    advice = "if a call has changed on the wire, raise the version; then update the snapshot"
    assert current == json.loads(SNAPSHOT.read_text()), advice


def test_no_two_procedures_share_a_name():
    names = [signature.partition("(")[0] for signature in procedures()]
    assert len(set(names)) == len(names)
