# ruff: noqa
from duelhall_ops.arena.limits import *
