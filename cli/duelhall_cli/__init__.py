"""The `duelhall` command, with one module for each command or group of commands.

A command reads its flags, calls another package and prints the result. This package may import any
other, but does so inside the command, so that each loads only what it runs.
"""
