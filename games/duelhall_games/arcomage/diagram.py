"""A position of Arcomage in plain text."""

from duelhall_games.arcomage.constants import STATS
from duelhall_games.values import Json


def diagram(position: Json) -> str:
    players = list(enumerate(position["players"]))
    lines = ["      " + "".join(f"  {stat}" for stat in STATS)]
    for seat, player in players:
        lines.append(f"seat {seat}" + "".join(f"  {player[stat]:{len(stat)}}" for stat in STATS))
    lines += [f"seat {seat} holds {', '.join(player['hand'])}" for seat, player in players]
    return "\n".join(lines)
