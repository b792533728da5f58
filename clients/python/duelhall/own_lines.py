# ruff: noqa
from duelhall.tracebacks import *
own_line = author_line
