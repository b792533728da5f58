"""`duelhall arena`: a tournament between the bot files in a folder, on a private server.

`tournament` runs it, `submissions` finds the files, `runners` runs their code within `limits`, and
`results` writes the outcome. It imports the server, the SDK and `duelhall_ops.serve`.
"""
