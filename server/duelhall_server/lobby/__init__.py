"""How players ask for a match: challenges, rematches, invitations, the queue and the sandbox.

`lobby.py` takes each such request to the leader and dispatches it. It may import `ladders`,
`matches`, `accounts` and the layers below those, but not `tournaments`.
"""
