"""Play without a server: duels, replays, analysis, balance, training and PettingZoo."""

from duelhall_lab.duels.played import Played
from duelhall_lab.duels.report import Report
from duelhall_lab.duels.running import Interrupted, duel
from duelhall_lab.duels.sprt import Sprt

__all__ = ["Interrupted", "Played", "Report", "Sprt", "duel"]
