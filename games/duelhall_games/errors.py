"""What a game raises when it refuses something. Each message names the cause."""

_LONGEST = 1000


class GameError(ValueError):
    def __str__(self) -> str:
        """Short and safe to print, whatever input it quotes."""
        whole = super().__str__()
        text = whole if len(whole) <= _LONGEST else f"{whole[:_LONGEST]}..."
        return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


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
