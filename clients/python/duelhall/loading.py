# ruff: noqa
from duelhall.loader import *
pinned = snapshot_source
