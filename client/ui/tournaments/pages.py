"""The list of tournaments, and one tournament's page with those that it leads to."""

import math
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.state.tournaments import FollowedTournament, fetch_rounds
from pencilgames.client.ui.history import open_record
from pencilgames.client.ui.interface import Item, Menu, UserInterface
from pencilgames.client.ui.new_game import setting
from pencilgames.client.ui.tournaments import export, organiser, tables
from pencilgames.client.ui.tournaments import wording as words
from pencilgames.client.ui.tournaments.form import new_tournament
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Refused

#: It may lead to a room, or give a notice.
PageAction = Callable[[], Awaitable[ClientRoom | str | None]]

_LEADERS = 40


async def tournaments(ui: UserInterface, client: PlayerClient) -> ClientRoom | None:
    """Returns the room that the person has chosen to go to, if any."""
    found: list[wire.TournamentListing] = []
    after: int | None = 0

    def items() -> list[Item[str | bool]]:
        listed: list[Item[str | bool]] = [Item("New tournament", True, help="You need not play.")]
        for each in found:
            name, detail = words.listing_in_words(each)
            item = Item(f"{each.tournament}  {name}", each.tournament, detail)
            listed.insert(len(listed) - (each.status != "over"), item)
        return listed + [Item("Older ones", False)] * (after is not None)

    menu = Menu("Tournaments", items, lambda: [] if found else ["There has been none here yet."])
    while True:
        page = await client.ask(wire.ListTournaments(after or 0), wire.Tournaments)
        found, after = found + list(page.tournaments), page.next
        if (choice := await ui.choose(menu)) is None:
            return None
        if choice:
            code = await new_tournament(ui, client) if choice is True else choice
            if code and (room := await show_tournament(ui, client, code)):
                return room
            found, after = [], 0


async def show_tournament(ui: UserInterface, client: PlayerClient, code: str) -> ClientRoom | None:
    cup = FollowedTournament(client, code)
    async with cup.following():
        return await _TournamentPage(ui, cup).run()


def countdown(cup: FollowedTournament) -> str:
    if cup.client.lost:
        return f"Reconnecting, try {cup.client.lost}"
    return f"Next round in {math.ceil(left)} s" if (left := cup.next_round_in) else ""


def once_for_each_change(cup: FollowedTournament, make: Callable[[], Any]) -> Callable[[], Any]:
    """`make`, called again only when the tournament has changed: a large table takes a while."""
    made: list[Any] = [None, None, None]

    def current() -> Any:
        if made[0] is not cup.info or made[1] is not cup.rounds:
            made[:] = cup.info, cup.rounds, make()
        return made[2]

    return current


class _TournamentPage:
    def __init__(self, ui: UserInterface, cup: FollowedTournament) -> None:
        self.ui, self.cup, self.client = ui, cup, cup.client

    async def run(self) -> ClientRoom | None:
        cup = self.cup
        menu = self._menu(words.heading(cup.info), lambda: list(self._items()), self._intro)
        menu.table = once_for_each_change(cup, lambda: tables.leaders(cup.info, _LEADERS))
        while action := await self.ui.choose(menu):
            try:
                if isinstance(result := await action(), ClientRoom):
                    return result
                menu.notice = result or ""
                cup.wants_rounds = False
                await cup.fetch()
            except Refused as refusal:
                menu.notice = refusal.message
        return None

    def _menu(self, title: str, items: Any, intro: Callable[[], list[str]]) -> Menu[PageAction]:
        return Menu(title, items, intro, partial(countdown, self.cup))

    def _intro(self) -> list[str]:
        info = self.cup.info
        before = [words.terms_in_words(info), info.tie_rule] if info.status == "waiting" else []
        now = f"{words.state_in_words(info)} {words.own_state(info)}".strip()
        return [*before, now, *filter(None, [info.note])]

    def _items(self) -> Iterator[Item[PageAction]]:
        """What cannot be undone is never first, where a change could put it under the cursor."""
        ui, cup, info, own = self.ui, self.cup, self.cup.info, words.own_line(self.cup.info)
        for board in info.boards:
            if info.you in (board.first, board.second) and board.room in self.client.rooms:
                yield Item("Go to your board", partial(self.client.room, board.room or ""))
        is_in = own and not own.withdrawn
        is_open = info.status == "waiting" or (info.status != "over" and info.format != "knockout")
        enter = Item("Enter", partial(organiser.send, cup, wire.EnterTournament(cup.code)))
        if info.status == "waiting" and not is_in:
            yield enter
        if info.round:
            yield Item("Standings", self._standings, help="With the tie-breaks.")
            yield Item("Boards", self._boards, help="Watch any game, or replay a finished one.")
            yield Item("Bracket" if info.format == "knockout" else "Crosstable", self._results)
        yield Item("Terms and links", self._terms, help="How it runs, and how others get here.")
        if info.status != "waiting" and is_open and not is_in:
            yield Item("Enter late", enter.result, help="You are paired from the next round.")
        if info.organising:
            yield from organiser.items(ui, cup)
        if is_in and info.status != "over":
            yield Item("Withdraw", self._withdraw)
        if info.round:
            yield Item("Export", self._export, help="The standings as CSV or JSON.")

    async def _withdraw(self) -> None:
        question = "Your games of this round go to your opponents. You keep your points."
        begun = self.cup.info.round
        if not begun or await self.ui.confirm("Withdraw", question, "Yes, withdraw", "No, stay in"):
            await organiser.send(self.cup, wire.LeaveTournament(self.cup.code))

    async def _terms(self) -> None:
        info, code, link = self.cup.info, self.cup.code, self.client.link
        lines = [words.terms_in_words(info), info.tie_rule]
        lines += ["Whoever misses two games in a row is withdrawn.", ""]
        lines += [f"Others find {code} under Tournaments, or enter it as a room's code."]
        if link:
            lines += [
                "In a browser:",
                f"  {link}/{code}",
                "For a projector:",
                f"  {link}/{code}/show",
            ]
        lines += [
            "A bot enters with:",
            f"  pencilgames bot mybot.py --server ADDRESS --tournament {code}",
        ]
        await self.ui.choose(
            Menu(words.heading(info), intro=lambda: lines, link=link and f"{link}/{code}")
        )

    async def _standings(self) -> None:
        cup = self.cup
        menu = self._menu("Standings", tuple, lambda: [tables.TIE_BREAKS])
        menu.table = once_for_each_change(cup, lambda: tables.standings(cup.info))
        await self.ui.choose(menu)

    async def _fetch_rounds(self) -> None:
        self.cup.wants_rounds = True
        await self.cup.fetch()

    async def _results(self) -> None:
        cup = self.cup
        await self._fetch_rounds()
        results = once_for_each_change(cup, lambda: tables.results(cup.info, cup.rounds))
        menu = self._menu(results()[0], tuple, lambda: [results()[1]])
        menu.table = lambda: results()[2]
        await self.ui.choose(menu)

    async def _boards(self) -> ClientRoom | None:
        cup = self.cup
        await self._fetch_rounds()
        #: The round that was chosen. Until one is, the latest is shown.
        chosen: list[int] = []

        def items() -> Iterator[Item[Any]]:
            info, names = cup.info, words.EntrantNames(cup.info)
            round = chosen[-1] if chosen else info.round
            if info.round > 1:
                yield setting("Round", "", range(1, info.round + 1), round, chosen.append)
            earlier = cup.rounds[round - 1] if round <= len(cup.rounds) else ()
            for at, board in enumerate(info.boards if round == info.round else earlier):
                label, help = f"{at + 1}: {names.of_board(board)}", "Watch it." * bool(board.room)
                yield Item(
                    label, partial(self._board, round, at, board), words.score_of(board), help
                )

        menu = self._menu("Boards", lambda: list(items()), list)
        while action := await self.ui.choose(menu):
            try:
                if isinstance(result := await action(), ClientRoom):
                    return result
                menu.notice = result or ""
            except Refused as refusal:
                menu.notice = refusal.message
        return None

    async def _board(self, round: int, at: int, board: wire.TournamentBoard) -> ClientRoom | str:
        if board.room:
            return await self.client.enter(wire.Watch(board.room))
        names, rounds = words.EntrantNames(self.cup.info), self.cup.rounds
        played = rounds[round - 1][at:] if round <= len(rounds) else ()
        games = zip(played[0].results, played[0].records, strict=False) if played else ()
        items = [
            Item(f"Game {number}", record, names.of_result(board, result))
            for number, (result, record) in enumerate(games, 1)
            if record is not None
        ]
        if not items:
            return "No game has been played on that board."
        title = names.of_board(board)
        if record := items[0].result if len(items) == 1 else await self.ui.pick(title, items):
            await open_record(self.ui, self.client, record)
        return ""

    async def _export(self) -> str:
        cup, name = self.cup, f"tournament-{self.cup.code}"
        items = [Item("CSV", ".csv", "The standings, for a spreadsheet.")]
        items.append(Item("JSON", ".json", "The standings and every result."))
        intro = (
            f"For all the games as records: pencilgames tournament export {cup.code} --games DIR"
        )
        if not (suffix := await self.ui.pick("Export", items, intro)):
            return ""
        if suffix == ".csv":
            text = export.for_spreadsheet(export.in_csv(cup.info))
        else:
            text = export.in_json(cup.info, await fetch_rounds(self.client.session, cup.code))
        return await self.ui.save_record(text, name, suffix)
