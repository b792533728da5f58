# ruff: noqa
from duelhall.retry import retry_move as retry
