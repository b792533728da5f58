"""Runs the command as `python -m duelhall_cli`."""

from duelhall_cli.main import main

if __name__ == "__main__":
    main()
