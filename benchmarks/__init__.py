"""Benchmarks. Run one from the repository's root: `uv run python -m benchmarks.NAME`.

A module that can be run says in its docstring what it measures. The others are helpers, of which
`harness` is the one that all the server's benchmarks share. They may import any package.
"""
