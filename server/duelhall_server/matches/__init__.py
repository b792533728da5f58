"""Running matches: their rules and clocks, their stored logs, and which node runs each.

- `match` is one match as a pure value. `handler` runs it: it commits each change, then sends it.
  A match has one to eight seats, and may await the moves of several at once.
- `seat_commands` lists what a player can ask of a match besides a move. `permissions` says which
  matches allow it, and `draws`, `draw_offers` and `draw_store` are the draws by agreement.
- `header` and `absences` build parts of the `state` message, and `updates` sends changes to it.
- `uptime` is the time of correspondence matches. `correspondence_store` stores when their turns
  began, and `dormant` holds those that have not been rebuilt since a restart.
- `clocks` explains every way in which a clock stands still, and `outages` detects some of them.
- `log` has the stored values, `match_store` and `result_store` their queries, and `replay`
  rebuilds a match from them.
- `starter` creates matches, `registry` holds this node's, and `directory` lists those of all nodes.
- `router` reaches a match on another node, and `takeover` resumes those that nobody runs.

A move passes through these files, in this order: `api/websocket.py`, `api/session.py`,
`matches/handler.py`, `matches/match.py`, `duelhall_games/play.py`, `db/writer.py`,
`matches/match_store.py` and `connections/connection.py`.

This package may import `ratings`, `accounts`, `rules`, `connections`, `rpc`, `db` and `core`.
"""
