"""Runs the jobs of a long command on all cores or on a cluster, shows progress, and saves it.

A job is a function of its settings and its games' numbers, and results come back in order. So
neither the number of workers nor a pause changes a run's outcome. Every child process is started
through `duelhall.supervisor`. Of the lab, this package may import only `play` and `stats`.
"""
