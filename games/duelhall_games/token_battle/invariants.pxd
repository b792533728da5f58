from duelhall_games.token_battle.board cimport Board
from duelhall_games.token_battle.state cimport TokenBattleState
