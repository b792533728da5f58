"""Round robins, Swiss tournaments and knockouts.

`formats.py` decides who meets whom, `director.py` starts the games, and `service.py` answers
requests. It may import `ladders`, `matches`, `accounts` and the layers below, but not `lobby`.
"""
