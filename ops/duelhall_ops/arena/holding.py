# ruff: noqa
from duelhall_ops.arena.tournament import *
Terms = ArenaConfig
hold_arena = run_arena
