"""Follows a Token Battle board by its events."""


def board_after(board, events):
    """What a client that knows no rule makes of the events."""
    board = dict(board)
    for event in events:
        if "token" in event:
            board[event["cell"]] = event["token"]
        elif event["type"] == "shift":
            board[event["to"]] = board.pop(event["from"])
    return {cell: token for cell, token in board.items() if cell and token}
