"""Tokens that arrive together share a query, and each still gets its own answer."""

import asyncio

from duelhall_protocol import Code
from duelhall_server.accounts import token_store


async def test_a_burst_shares_queries_and_each_token_has_its_own_answer(server, monkeypatch):
    accounts, sizes, query = server.application.accounts, [], token_store.authenticate
    made = [await accounts.create_guest("") for _ in range(3)]
    await accounts.revoke(made[1][0])

    def count(db, hashes, max_idle):
        sizes.append(len(hashes))
        return query(db, hashes, max_idle)

    monkeypatch.setattr(token_store, "authenticate", count)
    monkeypatch.setattr(token_store, "BATCH_SIZE", 4)
    tokens = [issued.token for _, issued in made] * 2
    tasks = [asyncio.create_task(accounts.authenticate(token)) for token in tokens]
    await asyncio.sleep(0)
    tasks[0].cancel()
    _, revoked, third, first, _, again = await asyncio.gather(*tasks, return_exceptions=True)
    assert sizes == [4, 2]
    assert revoked.code == Code.UNAUTHORIZED
    assert [each.account for each in (first, third, again)] == [made[at][0] for at in (0, 2, 2)]


async def test_a_failed_query_refuses_its_tokens_and_no_later_ones(server):
    accounts = server.application.accounts
    account, issued = await accounts.create_guest("")
    with server.without_table("tokens"):
        burst = [accounts.authenticate(issued.token) for _ in range(2)]
        refusals = await asyncio.gather(*burst, return_exceptions=True)
    assert [each.code for each in refusals] == [Code.UNAVAILABLE] * 2
    assert (await accounts.authenticate(issued.token)).account == account
