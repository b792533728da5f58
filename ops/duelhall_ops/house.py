# ruff: noqa
from duelhall_ops.serve.house import *
