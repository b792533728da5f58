"""Calls whose outcome goes to a callback, between two `Peers` with no broker."""

import asyncio

import pytest

from duelhall_protocol import Code, Refusal
from duelhall_server.core.outcomes import OnDone
from duelhall_server.rpc.peers import NodeLostError, Peers, WrongNodeError, procedure


class TwoNodes:
    """Node 1 calls node 2, which answers only when the test tells it to."""

    def __init__(self):
        self.caller, self.callee = Peers(1), Peers(2)
        self.outcomes, self.unanswered = [], []
        self.callee.register(self._serve)
        for peers in (self.caller, self.callee):
            peers.set_members({1, 2}, 1)

    def call(self, number):
        self.caller.call_with_callback(2, self._serve, (number,), self.outcomes.append)
        self.exchange()

    def exchange(self):
        for sender, receiver in ((self.caller, self.callee), (self.callee, self.caller)):
            for _, packet in sender.packets():
                receiver.receive(sender.node_id, packet)

    @procedure("test.serve")
    def _serve(self, number: int, on_done: OnDone[int]) -> None:
        if number < 0:
            raise Refusal(Code.FORBIDDEN, "no negative numbers")
        self.unanswered.append(on_done)


@pytest.fixture
async def nodes():
    return TwoNodes()


async def test_an_answer_a_refusal_and_a_lost_node_each_reach_the_callback_once(nodes):
    for number in (1, 2, -1):
        nodes.call(number)
    nodes.unanswered[1](20)
    nodes.exchange()
    nodes.caller.set_members({1}, 1)

    refusal, answer, loss = nodes.outcomes
    assert (refusal.code, answer, type(loss)) == (Code.FORBIDDEN, 20, NodeLostError)


async def test_a_leaving_node_waits_for_the_answers_that_it_owes_and_takes_no_new_call(nodes):
    nodes.call(1)
    draining = asyncio.create_task(nodes.callee.drain())
    await asyncio.sleep(0)
    nodes.call(2)
    assert not draining.done()

    nodes.unanswered.pop()(10)
    await draining
    nodes.exchange()

    turned_away, answer = nodes.outcomes
    assert (type(turned_away), answer, nodes.unanswered) == (WrongNodeError, 10, [])
