from duelhall_games.arcomage.card cimport Card
from duelhall_games.arcomage.state cimport ArcomageState
