"""The state of a Token Battle game, and the steps of a move.

A move's number is `stack * 36 + cell`, with both counted from 0.
"""

from collections.abc import Sequence

import cython

from duelhall_games.chance import Chance
from duelhall_games.errors import IllegalMove
from duelhall_games.fingerprint import Fingerprint
from duelhall_games.state import State, illegal_move
from duelhall_games.token_battle import constants
from duelhall_games.token_battle.board import Board
from duelhall_games.token_battle.card import Card
from duelhall_games.values import Json, Result
from duelhall_protocol.scoring import ranks_by_score

NOBODY = cython.declare(cython.int, constants.NOBODY)
SCORE_LIMIT = cython.declare(cython.int, constants.SCORE_LIMIT)
TURN_LIMIT = cython.declare(cython.int, constants.TURN_LIMIT)

_MOVES = cython.declare(list, list(range(144)))  # Made once, and not for each list.
_MOVE_NAMES = cython.declare(
    list, [f"{stack + 1}:{cell}" for stack in range(constants.STACKS) for cell in constants.CELLS]
)
_MOVE_NUMBERS = {name: move for move, name in enumerate(_MOVE_NAMES)}
_SEATS_OF = [[seat for seat in range(4) if bits >> seat & 1] for bits in range(16)]
_OWNER_KEYS = [0, 0, 1, 1 << 40, 1 << 41]  # What a cell's owner adds to a key, from NOBODY up.


class TokenBattleState(State):
    """The board, the scores and each seat's stacks. With one deck it is the one-player sandbox."""

    def __init__(
        self,
        board: Board,
        decks: Sequence[Sequence[Sequence[Card]]],
        scores: Sequence[int] = (),
        extra_turns: Sequence[int] = (),
        turn: int = 0,
        to_move: int = 0,
        withdrawn: Sequence[int] = (),
    ) -> None:
        playing = [seat for seat in range(len(decks)) if seat not in withdrawn]
        sizes = {len(deck) for deck in decks}
        if to_move not in playing or len(decks) > 4 or sizes != {constants.STACKS}:
            raise ValueError("a state needs one to four decks of four stacks, one of them to move")
        self.board = board
        self.seats = len(decks)
        self.playing = sum([1 << seat for seat in playing])  # A bit for each seat that is still in.
        # Stacks only rotate, so copies share them and keep the place of each top card.
        self._stacks: tuple[tuple[Card, ...], ...] = tuple(
            [tuple(stack) for deck in decks for stack in deck]
        )
        self._tops = [0] * 16
        self.scores = [*scores, 0, 0, 0, 0][:4]
        self.extra_turns = [*extra_turns, 0, 0, 0, 0][:4]
        self.turn = turn
        self.to_move = to_move
        self.result = self._outcome()

    def copy(self) -> State:
        clone: TokenBattleState = TokenBattleState.__new__(TokenBattleState)
        if not cython.compiled:
            clone._tops, clone.scores, clone.extra_turns = [], [], []
        clone.board = self.board.copy()
        return self.copy_over(clone)

    def copy_over(self, spare: State) -> State:
        clone: TokenBattleState = spare  # type: ignore[assignment]
        clone.board.copy_from(self.board)
        clone.seats = self.seats
        clone.playing = self.playing
        clone._stacks = self._stacks
        clone._tops[:] = self._tops
        clone.scores[:] = self.scores
        clone.extra_turns[:] = self.extra_turns
        clone.turn = self.turn
        clone.to_move = self.to_move
        clone.result = self.result
        return clone

    def moves(self) -> list[int]:
        if self.result is not None:
            return []
        board: Board = self.board
        cells: cython.int = board.list_cells(False)
        moves: list[int] = _MOVES[: 4 * cells]
        count: cython.int = 0
        stack: cython.int
        index: cython.int
        for stack in range(4):
            if self._stacks[self.to_move * 4 + stack]:
                for index in range(cells):
                    moves[count + index] = _MOVES[stack * 36 + board.listed[index]]
                count += cells
        return moves if count == 4 * cells else moves[:count]

    def key(self) -> cython.ulonglong:
        fingerprint: Fingerprint = Fingerprint()
        board: Board = self.board
        index: cython.int
        for index in range(36):
            kind_number: cython.ulonglong = board.kind_numbers[index]
            fingerprint.add(
                board.values[index] * 16
                + board.kinds[index] * 2
                + _OWNER_KEYS[board.owners[index] + 1]
                + (kind_number << 44)
            )
        for index in range(len(self._stacks)):
            cards: tuple[Card, ...] = self._stacks[index]
            place: cython.int
            # The negative indexes run from the top card to the end, and the rest wrap round.
            for place in range(self._tops[index] - len(cards), self._tops[index]):
                card: Card = cards[place]
                fingerprint.add(card.id_hash)
            fingerprint.add(0)
        sides: cython.int = max(self.seats, 2)
        for index in range(sides):
            fingerprint.add(self.scores[index])
            fingerprint.add(self.extra_turns[index])
        withdrawn: cython.ulonglong = self.playing ^ ((1 << self.seats) - 1)
        fingerprint.add(self.turn * sides + self.to_move + (withdrawn << 40))
        return fingerprint.key

    def move_name(self, move: int) -> str:
        name: str = _MOVE_NAMES[move]
        return name

    def legal(self) -> list[str]:
        return [_MOVE_NAMES[move] for move in self.moves()]

    def apply(self, name: str, chance: Chance) -> list[Json]:
        events: list[Json] = []
        try:
            self.play(_MOVE_NUMBERS.get(name, -1), chance, events)
        except IllegalMove:
            raise illegal_move(name, self) from None
        return events

    def play(self, move: cython.int, chance: Chance, events: list[Json] | None = None) -> None:
        board: Board = self.board
        mover: cython.int = self.to_move
        cell: cython.int = move % 36
        if not 0 <= move < 144 or board.owners[cell] != NOBODY or self.result is not None:
            raise IllegalMove(f"move number {move} is not legal")
        card: Card = self._take_top_card(mover * 4 + move // 36)
        board.events = events
        board.place(cell, mover, card.kind, card.value, card.kind_number)
        if events is not None:
            events.append(
                {
                    "type": "place",
                    "seat": mover,
                    "stack": move // 36 + 1,
                    "card": card.id,
                    "cell": constants.CELLS[cell],
                    "token": board.token(cell),
                    "ability": constants.ABILITIES[card.ability],
                    "area": card.area(board, cell),
                }
            )
        favoured: cython.int = card.act(board, cell, mover) & self.playing
        if favoured:
            for _ in range(card.turns_given):
                self._give_extra_turns(favoured)
        self._score()
        self.turn += 1
        self.result = self._outcome()
        if self.result is None:
            board.burn_and_fire(mover)
            board.repel(mover)
            self._pass_turn()
        board.events = None

    def _take_top_card(self, stack: cython.int) -> Card:
        """Return the stack's top card, and rotate it to the bottom."""
        if not 0 <= stack < len(self._stacks) or not self._stacks[stack]:
            raise IllegalMove("that stack has no card")
        cards: tuple[Card, ...] = self._stacks[stack]
        top: cython.int = self._tops[stack]
        self._tops[stack] = top + 1 if top + 1 < len(cards) else 0
        return cards[top]

    def _give_extra_turns(self, seats: cython.int) -> None:
        """Give an extra turn to each seat whose bit is set."""
        seat: cython.int
        for seat in range(self.seats):
            if seats >> seat & 1:
                self.extra_turns[seat] += 1
                if self.board.events is not None:
                    self.board.events.append({"type": "extra_turn", "seat": seat})

    def _score(self) -> None:
        seat: cython.int
        for seat in range(self.seats):
            income: cython.int = self.income(seat)
            self.scores[seat] += income
            if self.board.events is not None:
                self.board.events.append(
                    {"type": "score", "seat": seat, "income": income, "score": self.scores[seat]}
                )

    def _pass_turn(self) -> None:
        if self.extra_turns[self.to_move]:
            self.extra_turns[self.to_move] -= 1
            if self.board.events is not None:
                self.board.events.append({"type": "again", "seat": self.to_move})
        else:
            self._move_on()

    def _move_on(self) -> None:
        """Give the move to the next seat that is still playing."""
        seat: cython.int = (self.to_move + 1) & 3
        while not self.playing >> seat & 1:
            seat = (seat + 1) & 3
        self.to_move = seat

    def _outcome(self) -> Result | None:
        if max(self.scores[0], self.scores[1], self.scores[2], self.scores[3]) >= SCORE_LIMIT:
            reason = "score-limit"
        elif self.turn >= TURN_LIMIT:
            reason = "turn-limit"
        elif self.board.occupied == 36:
            reason = "board-full"
        else:
            return None
        return Result(self._leader(), reason)

    def _leader(self) -> int | None:
        """Return the playing seat with the highest score, or None if several share it."""
        leader: cython.int = NOBODY
        highest: cython.int = -1
        seat: cython.int
        for seat in range(self.seats):
            if self.is_playing(seat) and self.scores[seat] >= highest:
                leader = seat if self.scores[seat] > highest else NOBODY
                highest = self.scores[seat]
        return None if leader == NOBODY else leader

    def ranks(self) -> list[int] | None:
        """Rank by score, with the seats that have left last. Of two seats, `result` says it all."""
        if self.seats <= 2:
            return None
        return ranks_by_score(
            [self.scores[seat] if self.is_playing(seat) else -1 for seat in range(self.seats)]
        )

    def is_playing(self, seat: cython.int) -> cython.bint:
        return 0 <= seat < 4 and self.playing >> seat & 1 == 1

    def income(self, seat: cython.int) -> cython.int:
        """Return what the seat scores after each move, which is nothing once it has left."""
        return self.board.income(seat) if self.is_playing(seat) else 0

    def eliminated(self) -> list[int]:
        return list(_SEATS_OF[self.playing ^ ((1 << self.seats) - 1)])

    def withdraw(self, seat: cython.int, chance: Chance, events: list[Json]) -> None:
        """Remove the seat's tokens and extra turns, and skip it from now on."""
        if not self.is_playing(seat) or len(_SEATS_OF[self.playing]) <= 2:
            raise IllegalMove(f"the game cannot go on without seat {seat}")
        self.playing ^= 1 << seat
        self.extra_turns[seat] = 0
        events.append({"type": "withdraw", "seat": seat})
        cell: cython.int
        for cell in range(36):
            if self.board.owners[cell] == seat:
                self.board.clear(cell)
                events.append({"type": "remove", "cell": constants.CELLS[cell], "token": None})
        if self.to_move == seat:
            self._move_on()

    def position(self) -> Json:
        position: Json = {
            "board": self.board.tokens(),
            "scores": [self.scores[seat] for seat in range(self.seats)],
            "turn": self.turn,
            "to_move": self.to_move,
            "extra_turns": [self.extra_turns[seat] for seat in range(self.seats)],
            "stacks": [self._deck(seat) for seat in range(self.seats)],
        }
        if self.playing != (1 << self.seats) - 1:
            position["withdrawn"] = self.eliminated()
        return position

    def _deck(self, seat: cython.int) -> list[list[str]]:
        """Return the ids of the cards in each of the seat's stacks, top card first."""
        deck: list[list[str]] = []
        stack: cython.int
        for stack in range(seat * 4, seat * 4 + 4):
            cards: tuple[Card, ...] = self._stacks[stack]
            ids: list[str] = []
            place: cython.int
            for place in range(self._tops[stack] - len(cards), self._tops[stack]):
                card: Card = cards[place]
                ids.append(card.id)
            deck.append(ids)
        return deck

    def info(self) -> Json:
        return {
            "incomes": [self.income(seat) for seat in range(self.seats)],
            "turns_left": max(0, TURN_LIMIT - self.turn),
            "score_limit": SCORE_LIMIT,
        }
