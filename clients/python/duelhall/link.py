# ruff: noqa
from duelhall.reconnect import *
Link = ReconnectingClient
Link.insist, Link.keep = Link.call_with_retry, Link.run
