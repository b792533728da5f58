"""The state of a Token Battle game, and the steps of a move.

A move's number is `stack * 36 + cell`, with both counted from 0.
"""

from collections.abc import Sequence

import cython

from duelhall_games.chance import Chance
from duelhall_games.errors import IllegalMove
from duelhall_games.fingerprint import Fingerprint
from duelhall_games.state import State
from duelhall_games.token_battle import constants
from duelhall_games.token_battle.board import Board
from duelhall_games.token_battle.card import Card
from duelhall_games.values import Json, Result

NOBODY = cython.declare(cython.int, constants.NOBODY)
SCORE_LIMIT = cython.declare(cython.int, constants.SCORE_LIMIT)
TURN_LIMIT = cython.declare(cython.int, constants.TURN_LIMIT)

_MOVES = cython.declare(list, list(range(144)))  # Made once, and not for each list.
_MOVE_NAMES = tuple(
    f"{stack + 1}:{cell}" for stack in range(constants.STACKS) for cell in constants.CELLS
)


class TokenBattleState(State):
    """The board, the scores and each seat's stacks. With one deck it is the one-player sandbox."""

    def __init__(
        self,
        board: Board,
        decks: Sequence[Sequence[Sequence[Card]]],
        scores: Sequence[int] = (0, 0),
        extra_turns: Sequence[int] = (0, 0),
        turn: int = 0,
        to_move: int = 0,
    ) -> None:
        if not 0 <= to_move < len(decks) <= 2 or {len(deck) for deck in decks} != {
            constants.STACKS
        }:
            raise ValueError("a state needs one or two decks of four stacks, one of them to move")
        self.board = board
        self.seats = len(decks)
        # Stacks only rotate, so copies share them and keep the place of each top card.
        self._stacks: tuple[tuple[Card, ...], ...] = tuple(
            [tuple(stack) for deck in decks for stack in deck]
        )
        self._tops = [0] * 8
        self.scores = [*scores, 0][:2]
        self.extra_turns = [*extra_turns, 0][:2]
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
            fingerprint.add(
                board.values[index] * 16 + board.kinds[index] * 2 + (board.owners[index] == 1)
            )
        for index in range(len(self._stacks)):
            cards: tuple[Card, ...] = self._stacks[index]
            place: cython.int
            for place in range(len(cards)):
                card: Card = cards[(self._tops[index] + place) % len(cards)]
                fingerprint.add(card.id_hash)
            fingerprint.add(0)
        for index in range(2):
            fingerprint.add(self.scores[index])
            fingerprint.add(self.extra_turns[index])
        fingerprint.add(self.turn * 2 + self.to_move)
        return fingerprint.key

    def move_name(self, move: int) -> str:
        return _MOVE_NAMES[move]

    def play(self, move: cython.int, chance: Chance, events: list[Json] | None = None) -> None:
        board: Board = self.board
        mover: cython.int = self.to_move
        cell: cython.int = move % 36
        if not 0 <= move < 144 or board.owners[cell] != NOBODY or self.result is not None:
            raise IllegalMove(f"move number {move} is not legal")
        card: Card = self._take_top_card(mover * 4 + move // 36)
        board.events = events
        board.put(cell, mover, card.kind, card.value)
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
        extra_turn_seat: cython.int = card.act(board, cell, mover)
        if extra_turn_seat != NOBODY and extra_turn_seat < self.seats:
            self.extra_turns[extra_turn_seat] += 1
            if events is not None:
                events.append({"type": "extra_turn", "seat": extra_turn_seat})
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

    def _score(self) -> None:
        seat: cython.int
        for seat in range(self.seats):
            income: cython.int = self.board.income(seat)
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
        elif self.seats == 2:
            self.to_move = 1 - self.to_move

    def _outcome(self) -> Result | None:
        if self.scores[0] >= SCORE_LIMIT or self.scores[1] >= SCORE_LIMIT:
            reason = "score-limit"
        elif self.turn >= TURN_LIMIT:
            reason = "turn-limit"
        elif self.board.occupied == 36:
            reason = "board-full"
        else:
            return None
        if self.seats == 1 or self.scores[0] > self.scores[1]:
            return Result(0, reason)
        return Result(1 if self.scores[1] > self.scores[0] else None, reason)

    def position(self) -> Json:
        tokens = [(name, self.board.token(cell)) for cell, name in enumerate(constants.CELLS)]
        stacks = [
            [card.id for card in cards[self._tops[stack] :] + cards[: self._tops[stack]]]
            for stack, cards in enumerate(self._stacks)
        ]
        return {
            "board": {name: token for name, token in tokens if token},
            "scores": [self.scores[seat] for seat in range(self.seats)],
            "turn": self.turn,
            "to_move": self.to_move,
            "extra_turns": [self.extra_turns[seat] for seat in range(self.seats)],
            "stacks": [stacks[seat * 4 : seat * 4 + 4] for seat in range(self.seats)],
        }

    def info(self) -> Json:
        return {
            "incomes": [self.board.income(seat) for seat in range(self.seats)],
            "turns_left": max(0, TURN_LIMIT - self.turn),
            "score_limit": SCORE_LIMIT,
        }
