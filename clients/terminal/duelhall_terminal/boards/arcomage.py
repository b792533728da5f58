"""Arcomage's board: both castles and the player's hand."""

from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from duelhall_protocol.messages import LastMove, Preview, State
from duelhall_terminal.boards.base import Board, side_style

_COLOURS = {"bricks": "red", "gems": "bright_blue", "recruits": "green"}
_VERBS = {"enter": "play", "d": "discard"}
_FOLLOW_UPS = {"again": "; moves again", "must_discard": "; must discard"}
_BAR_WIDTH = 12


def _describe_changes(events: list[dict[str, Any]], mover: int) -> str:
    return ", ".join(
        f"{event['change']:+} {'' if event['seat'] == mover else 'enemy '}{event['stat']}"
        for event in events
        if event["type"] in ("effect", "damage")
    )


class ArcomageBoard(Board):
    keys = "1-6 or arrows choose a card, Enter plays it, D discards it."
    _cursor = 0

    def press(self, key: str, state: State) -> None:
        if hand := self._hand(state):
            step = {"up": -1, "left": -1, "down": 1, "right": 1}.get(key, 0)
            is_place = key.isdecimal() and 1 <= int(key) <= len(hand)
            self._cursor = int(key) - 1 if is_place else (self._cursor + step) % len(hand)

    def selected_move(self, state: State, key: str = "enter") -> str | None:
        hand = self._hand(state)
        return f"{_VERBS[key]}:{hand[self._cursor]}" if hand and key in _VERBS else None

    def select(self, move: str, state: State) -> None:
        self._cursor = self._hand(state).index(move.partition(":")[2])

    def name_move(self, state: State, seat: int, move: str) -> str:
        verb, _, card = move.partition(":")
        return f"{verb} {self.guide['cards'][card]['name']}"

    def draw(self, state: State, preview: Preview | None) -> RenderableType:
        victories = self.guide["victories"].values()
        goals = " ".join(victory["text"].format_map(state["info"]) for victory in victories)
        # The notice takes the goals' place, as 24 lines have no room for both and a wordy hand.
        between = Text(self._notice(state), "bold") or Text(f"To win, do one: {goals}", "dim")
        return Group(self._castles(state), between, self._cards(state))

    def describe(self, last: LastMove) -> str:
        first, *events = last["events"]
        name = self.guide["cards"][first["card"]]["name"]
        did = f"{first['type']}s {name}: {_describe_changes(events, last['seat'])}".removesuffix(
            ": "
        )
        return did + _FOLLOW_UPS.get(events[-1]["type"], "")

    def describe_preview(self, state: State, preview: Preview) -> Text:
        changes = _describe_changes(preview["events"], state["to_move"])
        return Text(f"This would do: {changes or 'no change'}.")

    def _notice(self, state: State) -> str:
        """Return the reason why no card can be played, or an empty string."""
        if not state["legal"] or any(move.startswith("play:") for move in state["legal"]):
            return ""
        is_forced = state["view"]["phase"] == "discard"
        return str(self.guide["phrases"]["must_discard" if is_forced else "nothing_affordable"])

    def _hand(self, state: State) -> list[str]:
        hand: list[str] = state["view"]["players"][state["seat"] or 0].get("hand", [])
        return hand

    def _castles(self, state: State) -> Table:
        players, goal = state["view"]["players"], state["info"]["win_tower"]
        table = Table.grid(padding=(0, 2))
        names = [Text(name, side_style(seat, state)) for seat, name in enumerate(state["players"])]
        table.add_row("", *names)
        for stat in ("tower", "wall"):
            bars = []
            for seat, player in enumerate(players):
                full = min(_BAR_WIDTH, round(_BAR_WIDTH * player[stat] / goal))
                bar = f"{player[stat]:>3} {'█' * full}{'·' * (_BAR_WIDTH - full)}"
                bars.append(Text(bar, side_style(seat, state)))
            table.add_row(stat.title(), *bars)
        for generator, resource in self.guide["generators"].items():
            cells = (
                Text(f"{player[resource]:>3} +{player[generator]} {generator}")
                for player in players
            )
            table.add_row(Text(resource.title(), _COLOURS[resource]), *cells)
        return table

    def _cards(self, state: State) -> Table:
        table = Table.grid(padding=(0, 1))
        for place, card_id in enumerate(self._hand(state)):
            card, is_selected = self.guide["cards"][card_id], place == self._cursor
            is_unplayable = bool(state["legal"]) and f"play:{card_id}" not in state["legal"]
            style = "dim" if is_unplayable else _COLOURS[card["resource"]]
            table.add_row(
                Text(f"{'>' if is_selected else ' '}{place + 1}{'x' if is_unplayable else ' '}"),
                Text(card["name"], f"{style} reverse" if is_selected else style, no_wrap=True),
                Text(f"{card['cost']:>2} {card['resource']}", style, no_wrap=True),
                Text(card["text"], "dim" if is_unplayable else ""),
            )
        return table
