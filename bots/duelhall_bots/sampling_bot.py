"""The base class of bots that need optional parts of the game contract, such as `sample`."""

from collections.abc import Collection, Mapping
from functools import cached_property

from duelhall import Bot
from duelhall_games import Game, game_ids, spiel
from duelhall_games.registry import installed_games

SAMPLE = "`sample`"
EVALUATOR = "`evaluator`"


class SamplingBot(Bot):
    """A bot that plays on sampled states, and declines the games that lack what it `needs`."""

    def needs(self) -> Collection[str]:
        """Return the optional parts that a game must have: `SAMPLE`, and perhaps `EVALUATOR`."""
        return (SAMPLE,)

    @cached_property
    def games(self) -> Collection[str] | None:  # type: ignore[override]
        """None if it can play every installed game, and otherwise the games that it can play."""
        declined = self.declined_games()
        if declined.keys().isdisjoint(game_ids()):
            return None
        return tuple(game for game in self._parts_by_game if game not in declined)

    def declined_games(self) -> Mapping[str, str]:
        needs, declined = self.needs(), {}
        for game, parts in self._parts_by_game.items():
            if missing := [part for part in needs if part not in parts]:
                declined[game] = f"that game has no {' and no '.join(missing)}"
        return declined

    @cached_property
    def _parts_by_game(self) -> dict[str, Collection[str]]:
        # OpenSpiel's games are too many to load. None of them has an evaluator.
        sampled = set(spiel.sampled_ids())
        return {
            **{game.id: _parts_of(game) for game in installed_games()},
            **{game: [SAMPLE] if game in sampled else [] for game in spiel.spiel_ids()},
        }


def _parts_of(game: Game) -> list[str]:
    has = {SAMPLE: game.can_sample, EVALUATOR: game.has_evaluator}
    return [part for part in has if has[part]]
