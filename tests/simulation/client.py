"""A simulated client: sends what it is told to, and checks every frame that it receives."""

import asyncio
from contextlib import contextmanager
from dataclasses import dataclass

from tests.simulation.accounts import BOTS
from tests.simulation.fakes import FakeSocket
from tests.simulation.guarantees import Guarantee
from tests.simulation.state_checks import check_state

NOTE = "for-my-eyes-only"


@dataclass(eq=False)
class Request:
    message: dict
    taken_at: int | None = None
    done_at: int | None = None
    answer: str | None = None
    answered_at: int | None = None
    is_retry: bool = False
    is_due: bool = False


class Client:
    def __init__(self, world, name, codec):
        """A spectator has no `name`."""
        self._world = world
        self._model = world.model
        self._codec = codec
        self.name = name
        self.socket = FakeSocket(world.application, codec, self)
        self.requests = []
        self.welcomed = False
        self.challenges = []
        self.notices = []
        self.latest = {}
        """The last state, by match and seat."""

        self.watching = set()

    def send(self, type, **fields):
        request = Request({"type": type, "id": len(self.requests), **fields})
        self.requests.append(request)
        self.socket.send(self._codec.encode(request.message), request)
        return request

    @contextmanager
    def handling(self, request):
        world, message = self._world, request.message
        request.taken_at, stop = world.clock(), None
        record = self._model.records.get(message.get("match"))
        if message["type"] == "move":
            move = message["turn"], record.seat_of(self.name), message["move"]
            request.is_retry, request.is_due = record.holds(*move), record.awaits(*move)
            # The earliest of those in hand, as any of them may be the one that is stored.
            record.sent.setdefault(move, request.taken_at)
            is_shown = record.turn in record.turns_shown  # Or else it is a guess.
            if request.is_due and is_shown and record.clock:
                stop = record.turns[-1].stop(request.taken_at)
        elif message["type"] in ("resign", "abort"):
            record.sent[record.seat_of(self.name), message["type"]] = request.taken_at
        elif message["type"].endswith("_draw"):
            record.draws.asked.add((record.seat_of(self.name), message["type"]))
        elif message["type"] == "hello":
            world.note_arrival(self.name)
        elif place := _match_source(message):
            self._model.pending_requests[self.name, place].append(request)
        try:
            yield
        finally:
            request.done_at = world.clock()
            if message["type"] == "move" and request.answer == "unavailable":
                record.reset_absences(request.done_at)
            if stop and request.answer == "ok":
                stop[1] = request.answered_at  # A freeze may come before this task runs again.
            elif stop:
                world.end_stop(stop, failed=request.answer == "unavailable")

    def receive(self, frame):
        with self._world.catching_failures():
            self._world.transcript.update(repr((self._world.clock(), self.name, frame)).encode())
            message = self._codec.decode(frame)
            self._check_no_secrets(frame, message)
            match message["type"]:
                case "state":
                    self._on_state(message)
                case "ok" | "error":
                    self._on_answer(message)
                case "away":
                    self._on_away(message)
                case "draw_offers":
                    self._world.reached["offer told to an awaited bot"] += 1
                case "notice":
                    self.notices.append(message["code"])
                case "challenged":
                    self.challenges.append(message["challenge"])
                    self._model.pending_requests[message["challenger"], message["challenge"]] = [
                        None
                    ]

    def check_up_to_date(self):
        """Check that nothing is missing. Call this once storage works and the server is idle."""
        for request in self.requests:
            Guarantee.ANSWERS.check(request.answer, self.name, "unanswered", request.message)
        for record in self._model.running:
            if (seat := record.seat_of(self.name)) is not None:
                Guarantee.ORDER.check(
                    (record.id, seat) in self.latest, self.name, "lacks", record.id
                )
        for (match, seat), state in self.latest.items():
            if seat is not None or match in self.watching:
                record = self._model.records[match]
                heard = record.seqs[state["seq"]]
                stored = len(record.moves), bool(record.result)
                if self.name in BOTS and seat in record.movers and not record.result:
                    # It is told nothing more of this turn until it has moved.
                    heard, stored = state["turn"], record.turn
                elif not record.result:
                    heard, stored = (*heard, state["draw_offers"]), (*stored, record.draws.agreeing)
                Guarantee.ORDER.check(heard == stored, self.name, match, heard, stored)
                if self.name not in BOTS and not record.result:
                    self._check_away(state, record)

    def _check_away(self, state, record):
        present = {client.name for client in self._world.clients if client.welcomed}
        away = [seat for seat in record.reference.playing if record.players[seat] not in present]
        shown = [each["seat"] for each in state.get("away", ())]
        Guarantee.ORDER.check(shown == away, self.name, record.id, "away", shown, away)

    def _on_away(self, message):
        self._world.reached["told who is away"] += 1
        for (match, _), state in self.latest.items():
            if match == message["match"]:
                state["away"] = message["away"]

    def _check_no_secrets(self, frame, message):
        raw = frame.encode() if isinstance(frame, str) else frame
        ended = message.get("result") and message["match"]
        seeds = [record.seed for record in self._model.records.values() if record.id != ended]
        for secret in (NOTE, *self._world.tokens.values(), *seeds):
            Guarantee.SECRETS.check(secret.encode() not in raw, self.name, message)

    def _on_state(self, state):
        record = self._model.records.get(state["match"])
        Guarantee.MOVES.check(record, state["match"], "was shown before it was stored")
        self._model.publish(record)
        check_state(state, self.name, record, self._world.clock())
        if before := self.latest.get((record.id, state["seat"])):
            steps = state["turn"] - before["turn"]
            in_order = state["seq"] >= before["seq"] and (state["seat"] is None or steps <= 1)
            Guarantee.ORDER.check(in_order, self.name, before["seq"], state["seq"])
            if self.name in BOTS and state["legal"] and not steps:
                self._check_repeat(before, state)
        self.latest[record.id, state["seat"]] = state
        if state["legal"] and self.name in BOTS:
            self._answer_later(state)
        self._world.reached["paused state"] += "paused" in state
        self._world.reached["spectator's state"] += state["seat"] is None

    def _check_repeat(self, before, state):
        """A bot that is asked twice for one move answers twice. No draw offer may cause that."""
        has_other_cause = "paused" in before or self._world.has_had_failure
        is_same = before["draw_offers"] == state["draw_offers"]
        Guarantee.DRAWS.check(is_same or has_other_cause, self.name, "is asked twice", state["seq"])

    def _answer_later(self, state):
        def answer():
            if self._world.thinking_ms:
                move = self._world.rng.choice(state["legal"])
                self.send("move", match=state["match"], turn=state["turn"], move=move)

        if self._world.thinking_ms:
            asyncio.get_running_loop().call_later(self._world.thinking_ms / 1000, answer)

    def _on_answer(self, answer):
        request = self.requests[answer["id"]]
        message, code = request.message, answer.get("code", "ok")
        Guarantee.ANSWERS.check(not request.answer and code != "internal", message, answer)
        request.answer, request.answered_at = code, self._world.clock()
        record = self._model.records.get(message.get("match"))
        match message["type"], code:
            case "hello", "ok":
                self._world.note_absences()
                self._world.note_welcome(self.name)
                self.welcomed = True
            case "move", _:
                self._check_move_answer(request, record)
            case "resign", "ok":
                has_resigned = record.has_resigned(record.seat_of(self.name))
                Guarantee.ONE_RESULT.check(has_resigned, record.id, record.result)
            case "abort", "ok":
                Guarantee.ONE_RESULT.check(record.result == (None, "aborted"), record.result)
            case "abort" | "offer_draw", "forbidden":
                self._world.reached[f"{message['type']} refused"] += 1
            case "preview", "ok":
                seat = record.seat_of(self.name)
                cards = record.reference.secrets_in(answer, message["turn"], seat)
                Guarantee.SECRETS.check(not cards, "a preview", cards)
            case "watch", "ok":
                self.watching.add(record.id)
            case "unwatch", "ok":
                self.watching.discard(record.id)
            case "leave_queue" | "leave_ladder", "ok":
                place = message.get("ladder") or f"{message['game']}-open"
                pending_requests = self._model.pending_requests[self.name, place]
                pending_requests[:] = [
                    earlier for earlier in pending_requests if not self._precedes(earlier, request)
                ]

    def _precedes(self, earlier, request):
        is_over = earlier.done_at is not None and earlier.done_at < request.taken_at
        return is_over or earlier in self.requests

    def _check_move_answer(self, request, record):
        message, code = request.message, request.answer
        turn, seat, _ = move = message["turn"], record.seat_of(self.name), message["move"]
        self._world.reached[f"move answered {code}"] += 1
        self._world.reached["retry answered ok"] += request.is_retry and code == "ok"
        if code == "ok":
            Guarantee.MOVES.check(record.holds(*move), record.id, "acknowledged, not stored", move)
            return
        is_true = {
            "unavailable": self._world.has_had_failure,
            "forbidden": seat is None,
            "match_over": record.result,
            "illegal_move": turn <= record.turn
            and message["move"] not in record.reference.positions[turn].legal,
            "stale_turn": not (request.is_retry or (request.is_due and turn == record.turn)),
            "not_your_turn": not request.is_retry
            and not (request.is_due and (turn < record.turn or seat in record.movers)),
        }.get(code)
        Guarantee.ANSWERS.check(is_true, record.id, move, code)


def _match_source(message):
    match message["type"]:
        case "queue":
            return f"{message['game']}-open"
        case "join_ladder":
            return message["ladder"]
        case "accept":
            return message["challenge"]
        case "check_in":
            return message["tournament"]
    return None
