"""What must always hold. A failure names the guarantee that was broken."""

from enum import Enum


class Guarantee(Enum):
    ONE_RESULT = "a match has one result, and a cause for it"
    MOVES = "no acknowledged move is lost, and none is doubled or made up"
    DRAWS = "a draw is on offer only while those who are listed agree to it"
    ANSWERS = "a request gets one answer, and a true one"
    ORDER = "states come in order, and everyone ends up with the latest"
    SECRETS = "a frame holds only what its reader may see"
    CLOCKS = "only awaited seats are charged, and only for their own time"
    RATINGS = "ratings agree with the history"
    PAIRING = "a match is between two who asked for it and may meet"
    FINISH = "every match and tournament finishes"
    NO_ERRORS = "the server logs no error"

    def check(self, holds, *evidence):
        if not holds:
            raise GuaranteeError(self, evidence)


class GuaranteeError(AssertionError):
    def __init__(self, guarantee, evidence):
        super().__init__(f"{guarantee.value}: {', '.join(map(str, evidence))}")
        self.guarantee = guarantee
