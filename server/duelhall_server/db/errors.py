"""What storage raises."""

from sqlalchemy.exc import DBAPIError

from duelhall_protocol import Code, DuelhallError, Refusal


class CannotOpenError(DuelhallError):
    pass


class InUseError(CannotOpenError):
    """A server holds the database's lock."""


class NameTakenError(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__(Code.FORBIDDEN, message)


class UnavailableError(Refusal):
    def __init__(self) -> None:
        message = "the server cannot use its database just now; try again"
        super().__init__(Code.UNAVAILABLE, message)


class InDoubtError(UnavailableError):
    """The write may have been committed all the same. Any later write sees whether it was."""


def cause_of(problem: BaseException) -> str:
    """The driver's own first line, without the statement around it."""
    cause = problem.orig if isinstance(problem, DBAPIError) else problem
    return str(cause).strip().partition("\n")[0]
