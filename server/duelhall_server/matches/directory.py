"""Lists the running matches of all nodes. Every node keeps the whole list."""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from duelhall_games import Result
from duelhall_games.ranking import Out
from duelhall_server.core.multimap import MultiMap
from duelhall_server.matches.log import Ending, Setup
from duelhall_server.rpc.peers import Peers, procedure


class RunningMatch(NamedTuple):
    """A running match's entry in the directory."""

    id: str
    node: int
    epoch: int
    since: float
    """When it was first listed, by the wall clock."""

    game: str
    players: tuple[int, ...]
    names: tuple[str, ...]
    ladder: str | None
    challenge: str | None
    tournament: str | None
    hosted_versions: dict[int, str]
    """The label of the version in each hosted seat, by account."""

    out: tuple[Out, ...] = ()
    """The seats that the match goes on without."""

    is_correspondence: bool = False
    is_runner_fault: bool = False
    """Set for the listeners to `on_end`, if a hosted seat's silence aborted the match."""

    @property
    def playing(self) -> tuple[int, ...]:
        """The accounts whose seats are not out."""
        if not self.out:
            return self.players
        out = {each.seat for each in self.out}
        return tuple(account for seat, account in enumerate(self.players) if seat not in out)

    @classmethod
    def from_setup(
        cls, setup: Setup, node: int, epoch: int, out: tuple[Out, ...] = ()
    ) -> "RunningMatch":
        return cls(
            *(setup.id, node, epoch, time.time(), setup.game),
            tuple(player.account_id for player in setup.players),
            tuple(player.name for player in setup.players),
            *(setup.ladder, setup.challenge, setup.tournament),
            {player.account_id: player.version for player in setup.players if player.is_hosted},
            out,
            setup.is_correspondence,
        )


class MatchDirectory:
    """The running matches by id and by player, with callbacks for the changes to them."""

    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._listings: dict[str, RunningMatch] = {}
        self._by_account: MultiMap[int, str] = MultiMap()
        self.on_new_owner: list[Callable[[RunningMatch], None]] = []
        self.on_out: list[Callable[[RunningMatch, Out], None]] = []
        self.on_end: list[Callable[[RunningMatch, Result], None]] = []
        peers.register(self.add, self.set_out, self.remove)
        peers.on_join.append(self._send_own_matches)

    def __contains__(self, match_id: str) -> bool:
        return match_id in self._listings

    def get(self, match_id: str) -> RunningMatch | None:
        return self._listings.get(match_id)

    def for_account(self, account_id: int) -> list[RunningMatch]:
        """Return the running matches in which an account has a seat, even one that is out."""
        return [self._listings[match_id] for match_id in self._by_account[account_id]]

    def played_by(self, account_id: int) -> list[RunningMatch]:
        """Return the running matches in which an account has a seat that is not out."""
        return [each for each in self.for_account(account_id) if account_id in each.playing]

    def newest_first(self) -> Iterator[RunningMatch]:
        return reversed(self._listings.values())

    def orphans(self) -> list[str]:
        """Return the ids of the matches whose node is lost."""
        return [key for key, each in self._listings.items() if not self._peers.is_member(each.node)]

    def announce(self, setup: Setup, epoch: int, out: tuple[Out, ...]) -> None:
        """Tell every node that this one runs the match."""
        self.add(RunningMatch.from_setup(setup, self._peers.node_id, epoch, out))
        self._peers.broadcast_batched(self.add, self._listings[setup.id])

    def announce_out(self, match_id: str, out: tuple[Out, ...]) -> None:
        """Tell every node which seats of the match are out now."""
        self._peers.broadcast_batched(self.set_out, match_id, out)
        self.set_out(match_id, out)

    def announce_end(self, match_id: str, ending: Ending) -> None:
        """Tell every node that the match has ended."""
        self._peers.broadcast_batched(self.remove, match_id, ending.result, ending.is_runner_fault)
        self.remove(match_id, ending.result, ending.is_runner_fault)

    @procedure("directory.add")
    def add(self, listing: RunningMatch) -> None:
        """List a match, or record its new owner if the epoch is higher than the known one."""
        if not (known := self._listings.get(listing.id)):
            self._listings[listing.id] = listing
            for account_id in listing.players:
                self._by_account.add(account_id, listing.id)
        elif known.epoch < listing.epoch:
            self._listings[listing.id] = listing._replace(since=known.since, out=known.out)
            for notify in self.on_new_owner:
                notify(listing)
            self.set_out(listing.id, listing.out)

    @procedure("directory.set_out")
    def set_out(self, match_id: str, out: tuple[Out, ...]) -> None:
        """Record the seats that are out, in the order in which they went."""
        if (known := self._listings.get(match_id)) and (new := out[len(known.out) :]):
            listing = self._listings[match_id] = known._replace(out=out)
            for each in new:
                for notify in self.on_out:
                    notify(listing, each)

    @procedure("directory.remove")
    def remove(self, match_id: str, result: Result, is_runner_fault: bool) -> None:
        if listing := self._listings.pop(match_id, None):
            for account_id in listing.players:
                self._by_account.discard(account_id, match_id)
            if is_runner_fault:
                listing = listing._replace(is_runner_fault=True)
            for notify in self.on_end:
                notify(listing, result)

    def _send_own_matches(self, node: int) -> None:
        for listing in self._listings.values():
            if listing.node == self._peers.node_id:
                self._peers.send(node, self.add, listing)
