# ruff: noqa
from duelhall_ops.serve.open_files import *
allow_files = raise_file_limit
