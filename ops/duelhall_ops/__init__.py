"""The operator's commands that run a server and bots together.

`serve` runs the server and the house bots. `arena`, `audit` and `bench` may import `serve`, and
never each other. All may import the server, the SDK and the games. The command line is the only
public interface.
"""
