"""Every failure over HTTP has the same form, and the API describes its own routes."""


async def test_every_failure_has_a_status_a_code_and_a_message(server):
    for method, path, content, expected in [
        ("POST", "/accounts", b"{", (400, "bad_message")),
        ("POST", "/accounts", b"\xff\xfe\xfd", (400, "bad_message")),
        ("POST", "/login", b'{"name": "\\ud800", "password": "\\ud800"}', (400, "bad_message")),
        ("POST", "/accounts", b"[" * 60_000, (400, "bad_message")),
        ("POST", "/accounts", b" " * 70_000, (413, "bad_message")),
        ("GET", "/accounts", None, (405, "bad_message")),
        ("GET", "/nothing", None, (404, "not_found")),
        ("GET", "/matches/nothing", None, (404, "not_found")),
        ("GET", "/matches/%00", None, (400, "bad_message")),
        ("GET", "/ladders/nothing", None, (404, "not_found")),
        ("GET", "/rules/nothing", None, (404, "not_found")),
        ("GET", "/matches?limit=0", None, (400, "bad_message")),
        ("GET", "/matches?cursor=x", None, (400, "bad_message")),
    ]:
        headers = {"Content-Type": "application/json"}
        answer = await server.http(method, path, content=content, headers=headers)
        assert (answer.status_code, answer.json()["code"]) == expected, (method, path)
        assert answer.json()["message"]


async def test_openapi_lists_the_routes(server):
    paths = (await server.get("/openapi.json"))["paths"]
    assert {"/healthz", "/api/v1/accounts", "/api/v1/ladders/{name}"} <= set(paths)
