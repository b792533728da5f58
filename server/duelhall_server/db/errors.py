"""The exceptions that the database layer raises."""

from sqlalchemy.exc import DBAPIError

from duelhall_protocol import Code, DuelhallError, Refusal


class CannotOpenError(DuelhallError):
    """The database cannot be used. The message is one line that says why."""


class InUseError(CannotOpenError):
    """Another server holds the lock on the database."""


class NameTakenError(Refusal):
    """A name that must be unique is already in use."""

    def __init__(self, message: str) -> None:
        super().__init__(Code.FORBIDDEN, message)


class UnavailableError(Refusal):
    """The database failed or did not answer in time. The request can be tried again."""

    def __init__(self) -> None:
        message = "the server cannot use its database just now; try again"
        super().__init__(Code.UNAVAILABLE, message)


class InDoubtError(UnavailableError):
    """A write failed, but may have been committed. Any later write can see whether it was."""


def cause_of(problem: BaseException) -> str:
    """Return the first line of the driver's message, without the SQL statement around it."""
    cause = problem.orig if isinstance(problem, DBAPIError) else problem
    return str(cause).strip().partition("\n")[0]
