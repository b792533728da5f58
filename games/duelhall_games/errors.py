"""The exceptions that a game raises when it refuses its input. Each message names the cause."""

_MAX_MESSAGE_LENGTH = 1000


class GameError(ValueError):
    """The base class of a game's refusals."""

    def __str__(self) -> str:
        """Return the message, cut short and escaped, because it may quote untrusted input."""
        whole = super().__str__()
        text = whole if len(whole) <= _MAX_MESSAGE_LENGTH else f"{whole[:_MAX_MESSAGE_LENGTH]}..."
        return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


class UnknownGame(GameError):
    """No installed game has this id."""


class BadRules(GameError):
    """A rules document or a card pool is invalid, or is for another game or engine."""


class BadOptions(GameError):
    """An option, its value or a number of seats is not one that the game has."""


class Unsupported(GameError):
    """A game lacks an optional part of the contract, which a bot or a tool needs."""


class BadParameters(GameError):
    """A parameter of an evaluator or a bot is unknown, or has a bad value."""


class BadPosition(GameError):
    """A position is malformed."""


class SheetError(GameError):
    """A spreadsheet cannot be read."""


class BadReplay(GameError):
    """A replay is malformed, or its moves do not lead to its recorded end."""


class IllegalDeck(GameError):
    """A deck breaks the game's rules of deck building."""


class IllegalMove(GameError):
    """A move is not legal in this state."""
