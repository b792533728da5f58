"""What a game raises when it refuses something. Each message names the cause."""


class GameError(ValueError):
    pass


class UnknownGame(GameError):
    pass


class BadRules(GameError):
    pass


class BadOptions(GameError):
    pass


class BadParameters(GameError):
    pass


class BadPosition(GameError):
    pass


class BadSheet(GameError):
    pass


class BadReplay(GameError):
    pass


class IllegalDeck(GameError):
    pass


class IllegalMove(GameError):
    pass
