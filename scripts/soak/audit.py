"""Compares every message that the players received with the store of a restarted server."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise, zip_longest

import trio

from pencilgames.client.net.session import Session
from pencilgames.protocol import messages as m
from pencilgames.protocol.record import Record, read_record, replay, verify

from .players import Crowd, PlayerPair, RecordingPlayer
from .servers import within

_KINDS = ("moves", "updates", "tallies", "seeds", "seats", "tokens")


class Audit:
    """Counts what was checked, and lists what differed, for each of `_KINDS`."""

    def __init__(self) -> None:
        self.checked: Counter[str] = Counter()
        self.wrong: defaultdict[str, list[str]] = defaultdict(list)

    def rows(self) -> list[tuple[str, str, int]]:
        return [(kind, f"{self.checked[kind]:,}", len(self.wrong[kind])) for kind in _KINDS]

    def faults(self) -> list[str]:
        return [fault for kind in _KINDS for fault in self.wrong[kind]]

    def _expect(self, kind: str, player: RecordingPlayer, told: object, stored: object) -> None:
        self.checked[kind] += 1
        if told != stored:
            self.wrong[kind].append(f"{kind}: {player.name} has {told}, and the store {stored}")

    async def visit(self, crowd: Crowd) -> None:
        async with trio.open_nursery() as nursery:
            for table in crowd.tables:
                nursery.start_soon(self._check_table, table)
        for player in crowd.newcomers:
            with within("the audit"):
                async with player.connect() as session:
                    await self._check_token_and_seat(player, session)

    async def _check_token_and_seat(self, player: RecordingPlayer, session: Session) -> None:
        await session.ask(m.Ping(), m.Ok)  # its rooms have come by now
        tokens = {w.token for w in (*player.received, session.welcome) if isinstance(w, m.Welcome)}
        self._expect("tokens", player, {player.token}, tokens)
        if player.seat and player.seat.seat is not None:
            room = session.rooms.get(player.seat.room)
            holder = room and room.players[player.seat.seat]
            self._expect("seats", player, player.name, holder and holder.name)

    async def _check_table(self, table: PlayerPair) -> None:
        for seat, player in enumerate(table.players):
            with within("the audit"):
                async with player.connect() as session:
                    await self._check_token_and_seat(player, session)
                    records = await _records(session)
            self.compare(table, seat, records, [room.tally for room in session.rooms.values()])

    def compare(
        self, table: PlayerPair, seat: int, records: Sequence[Record], tallies: Sequence[m.Tally]
    ) -> None:
        """`records` are the table's stored games, oldest first, and `tallies` its stored tally."""
        player, game = table.players[seat], table.game
        made = [(number, game.spell(game.read(move.lower()))) for number, move in player.moves]
        kept = [
            (number, act.move)
            for number, record in enumerate(records, 1)
            for act in record.acts
            if act.seat == seat
        ]
        for pair in zip_longest(made, kept):  # a move stored twice is one that nobody made
            self._expect("moves", player, *pair)
        self._compare_updates(table, seat, records)
        self._compare_tallies(player, records, tallies)

    def _compare_updates(self, table: PlayerPair, seat: int, records: Sequence[Record]) -> None:
        player = table.players[seat]
        updates = [event for event in player.received if isinstance(event, m.Update)]
        states = {
            (number, ply): state
            for number, record in enumerate(records, 1)
            for ply, (state, _) in enumerate(replay(record))
        }
        hashes: dict[int, str] = {}
        for update in updates:
            state = states.get((update.number, update.ply))
            stored = state and (table.game.view(state, seat), state.outcome)
            self._expect("updates", player, (update.view, update.outcome), stored)
            if shown := getattr(update.view, "seed_hash", None):
                hashes.setdefault(update.number, shown)
        for number, record in enumerate(records, 1):
            verify(record)
            if number in hashes and not seat:
                self._expect("seeds", player, hashes[number], record.seed_hash)

    def _compare_tallies(
        self, player: RecordingPlayer, records: Sequence[Record], stored: Sequence[m.Tally]
    ) -> None:
        running = [m.Tally((0, 0), 0)]
        for record in records:
            winners, last = record.outcome.winners, running[-1]
            wins = tuple(won + (seat in winners) for seat, won in enumerate(last.wins))
            running.append(m.Tally(wins, last.ties + (not winners)))
        told = [event.tally for event in player.received if isinstance(event, m.RoomInfo)]
        games = 0
        for before, tally in pairwise([running[0], *told]):
            if tally != before:
                games = max(games, sum(tally.wins) + tally.ties)
                self._expect("tallies", player, [tally], running[games : games + 1])
        self._expect("tallies", player, told[-1:], list(stored))


async def _records(session: Session) -> list[Record]:
    page = await session.ask(m.GetHistory(), m.History)
    games = list(page.games)
    while page.next is not None:
        page = await session.ask(m.GetHistory(before=page.next), m.History)
        games += page.games
    texts = [await session.ask(m.GetRecord(game.record), m.RecordText) for game in reversed(games)]
    return [read_record(each.text) for each in texts]
