"""A table in lines of text: whatever has changed is told, and what is typed is carried out.

A person is answered at once. Lines from a pipe wait until there is something for them to do, so a
whole game can be written down beforehand.
"""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import trio

from pencilgames.client.boards.board import Action, Board
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.ui.commands import commands, find_command
from pencilgames.client.ui.party import Party
from pencilgames.client.ui.wording import listed, marked, time_left
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.games import GAMES

if TYPE_CHECKING:
    from pencilgames.client.terminal.plain.plain import Plain

_WIPE = "\x1b[H\x1b[2J\x1b[3J"


class PlainTable:
    def __init__(self, front: "Plain", party: Party) -> None:
        self.front, self.party, self.write = front, party, front.console.write
        self.board: Board[Any] | None = None
        #: How much of each kind has been told.
        self._game, self._ply, self._remark = 0, 0, 0
        self._stage: object = None
        self._news = ""
        self._busy = 0

    async def stay(self) -> None:
        front, party = self.front, self.party
        self.write("", f"{party.title}. Type help for what you can do.")
        async with open_tasks() as self._nursery:
            while party.seated:
                await self._wait_until(lambda: self._settled or front.attended and self._lost)
                if not (heard := await front.unless_refreshed(front.console.read)):
                    continue
                (line,) = heard
                if line is None or not front.attended:
                    await self._wait_until(partial(self._is_time_for, line))
                if line is None:
                    await front.end()
                elif party.covered:
                    party.covered = False
                elif line.strip():
                    await self._attempt(partial(self._obey, line.strip()))

    @property
    def _settled(self) -> bool:
        return self.party.settled and not self._busy

    @property
    def _lost(self) -> bool:
        return bool(self.party.table.visit.lost)

    def _is_time_for(self, line: str | None) -> bool:
        table = self.party.table
        if line is None and self.front.attended:
            return True
        try:
            command = line and find_command(self.front, self.party, line)
        except Refused:
            command = None
        over = table.update and not table.playing and table.seat not in table.info.rematch
        return bool(command or table.closed or self._settled and (table.my_turn or over))

    async def _wait_until(self, condition: Callable[[], bool]) -> None:
        self._tell()
        while not condition():
            await self.front.unless_refreshed(trio.sleep_forever)
            self._tell()

    # Telling

    def _tell(self) -> None:
        party = self.party
        self.board = board = party.catch_up(self.front.ascii)
        party.covered = party.covered and self.front.attended
        party.keep_marks()
        table, update = party.table, party.table.update
        if party.settled:
            stage = update and (update.number, update.ply, update.to_move), party.covered
            if stage != self._stage:
                self._stage = stage
                if board:
                    self._tell_game(board)
                elif not party.solo:
                    self.write(*(line.strip() for line in party.invitation() if line))
        for number, name, text in table.chat if not party.solo else ():
            if number > self._remark:
                self._remark = number
                self.write(f"Chat from {name}: {text}" if name else text)
        if (news := party.news()) != self._news:
            urgent = [c.word for c in commands(self.front, party) if c.urgent and not c.asks]
            words = f"Type {' or '.join(urgent)}." if news and urgent else ""
            self.write(*filter(None, [f"{news} {words}".strip()]))
            self._news = news

    def _tell_game(self, board: Board[Any]) -> None:
        party, table, update = self.party, self.party.table, board.scene.update
        if party.covered:
            self.front.console.control(_WIPE)
        if update.number != self._game:
            self._game, self._ply = update.number, max(0, update.ply - 1)
            self.write(f"Game {update.number}: {self._players()}.")
            if update.seat is not None and update.game in GAMES:
                self.write(GAMES[update.game].notation)
        if update.ply < self._ply and party.solo:
            self.write("A move was taken back.")
        missed = update.ply - self._ply
        known = table.moves if len(table.moves) == update.ply else [update.last]
        self.write(*(board.sentence(last) for last in known[-missed:] if last and missed > 0))
        self._ply = update.ply
        if party.covered:
            self.write(f"Pass the keyboard to {table.session.welcome.name}, who presses Enter.")
            return
        if table.my_turn or not table.playing:
            self.write(*board.plain())
        self.write(self._status(board))
        if table.my_turn and not party.solo:
            self.front.console.control("\a")

    def _players(self) -> str:
        players = [player for player in self.party.table.info.players if player]
        return listed([marked(p.name, p.bot) + " (away)" * (not p.connected) for p in players])

    def _status(self, board: Board[Any]) -> str:
        table, status = self.party.table, self.party.status()
        if not table.playing:
            tally = table.info.tally
            wins = [f"{name} {won}" for name, won in zip(table.names, tally.wins, strict=False)]
            again = " Type rematch to play again." if table.seat is not None else ""
            return f"{status}. Games: {', '.join(wins)}, ties {tally.ties}.{again}"
        task = f": {board.task()}" if table.my_turn and board.task() else ""
        clocks = zip(table.names, table.clocks(), strict=False)
        times = ", ".join(f"{name} {time_left(seconds)}" for name, seconds in clocks)
        return f"{status}{task}." + f" Time left: {times}." * bool(times)

    # Obeying

    async def _obey(self, line: str) -> None:
        word, board, table = line.lower().removeprefix("/"), self.board, self.party.table
        if word in ("help", "?"):
            self._help()
        elif word == "board" and board:
            self.write(*board.plain(), f"Players: {self._players()}.", self._status(board))
        elif word == "picture" and board:
            self.write(*board.diagram().splitlines())
        elif command := find_command(self.front, self.party, line):
            self.write(*filter(None, [await command.run()]))
            if not table.visit.lost:
                await table.visit.catch_up()
        else:
            action = board.submit(line) if board else Action(move=line)
            self.write(*filter(None, [action.notice]))
            if action.move is not None:
                self._nursery.start_soon(
                    self._move, partial(table.move, table.begin_move(), action.move)
                )
                self._busy += 1

    async def _move(self, send: Callable[[], Awaitable[None]]) -> None:
        await self._attempt(send)
        self._busy -= 1
        self.front.refresh()

    async def _attempt(self, run: Callable[[], Awaitable[None]]) -> None:
        try:
            await run()
        except Failure as failure:
            self.write(str(failure))

    def _help(self) -> None:
        game = GAMES.get(self.party.table.info.game)
        self.write(
            f"Type a move. {game.notation if game else ''}",
            "board: The position in words, the players and whose turn it is.",
            "picture: The position as a diagram.",
            *(["say TEXT: Chat."] if not self.party.solo else []),
            *(f"{command.word}: {command.label}." for command in commands(self.front, self.party)),
        )
