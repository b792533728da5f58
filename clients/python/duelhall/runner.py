# ruff: noqa
from duelhall.online.runner import *
Runner.begun = property(lambda self: self.ready)
