"""The words that clients show for one of OpenSpiel's games."""

from duelhall_games.spiel.history import MAX_STEPS
from duelhall_games.spiel.table import Entry
from duelhall_games.values import Json


def guide(entry: Entry) -> Json:
    how_to_play = [
        "The board is OpenSpiel's own text of what you can see. Choose a move from the list.",
        "Players are ranked by the returns that the game pays them, and equal returns share a "
        "rank. OpenSpiel counts players from 0.",
        f"OpenSpiel's documentation has the rules, under the name {entry.name}.",
    ]
    if entry.has_secrets:
        how_to_play.insert(1, "You learn of others' moves only what your own board shows.")
    return {
        "summary": f"{entry.title}, as OpenSpiel plays it.",
        "how_to_play": how_to_play,
        "endings": {
            "returns": "The game is over, and the highest return comes first.",
            "length": f"The game was stopped after {MAX_STEPS} turns, and ranked as it stood.",
        },
    }
