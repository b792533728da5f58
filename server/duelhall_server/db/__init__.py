"""The database: its tables, how it is opened, and how queries are run on it.

- `schema` defines the tables. The queries on them live with the feature that they serve.
- `database` runs queries off the event loop, and `writer` commits many writes together. `bulk`
  passes many rows to one statement.
- `opening` opens a database for a server or a command. `urls` parses its URL, and `engine` hides
  the differences between the two kinds of database.
- `sqlite/` and `postgresql/` hold what only one kind needs.
- `copies/` backs up, restores and moves a database.

Of the server's packages, this one may import only `core`.
"""
