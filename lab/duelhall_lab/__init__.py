"""Play without a server: duels, replays, reviews, analysis, balance, training and PettingZoo.

The features are `duels`, `balance`, `train`, `soak`, `arcomage`, `analysis`, `review`, `zoo` and
`dataset`, and none imports another. Under them lie `replays`, `execution`, `play` and `stats`, each
of which imports only those after it. The lab may use the games, the bots and the SDK, but never the
server.
"""

from duelhall_lab.duels.played import Played
from duelhall_lab.duels.report import Report
from duelhall_lab.duels.run import Interrupted, duel
from duelhall_lab.stats.sprt import Sprt

__all__ = ["Interrupted", "Played", "Report", "Sprt", "duel"]
