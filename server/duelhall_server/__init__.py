"""The authoritative server. Nothing here is a public interface: use the socket and HTTP.

Each folder imports only those after it: `app`, `cluster`, `api`, `admin`, `history`, `lobby` beside
`tournaments`, `ladders`, `matches`, `ratings`, `accounts`, `rules`, `connections`, `rpc`, `db` and
`core`. docs/contributors/architecture.md is the guide.
"""
