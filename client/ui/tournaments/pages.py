"""The list of tournaments, and one tournament's page with those that it leads to."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.state.tournaments import (
    FollowedTournament,
    boards_of,
    fetch_rounds,
    own_board,
    own_line,
    still_in,
    takes_entrants,
)
from pencilgames.client.ui.history import open_record
from pencilgames.client.ui.interface import Item, Menu, UserInterface
from pencilgames.client.ui.new_game import setting
from pencilgames.client.ui.tournaments import export, organiser, tables
from pencilgames.client.ui.tournaments import wording as words
from pencilgames.client.ui.tournaments.form import new_tournament
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Refused
from pencilgames.protocol.spreadsheet import for_excel

#: It may lead to a room, or give a notice.
PageAction = Callable[[], Awaitable[ClientRoom | str | None]]

_LEADERS = 40


async def tournaments(ui: UserInterface, client: PlayerClient) -> ClientRoom | None:
    """Returns the room that the person has chosen to go to, if any."""
    found: list[wire.TournamentListing] = []
    after: int | None = 0

    def item_for(listing: wire.TournamentListing) -> Item[str | bool]:
        name, detail = words.listing_in_words(listing)
        return Item(f"{listing.tournament}  {name}", listing.tournament, detail)

    def items() -> list[Item[str | bool]]:
        return [
            *(item_for(each) for each in found if each.status != "over"),
            Item("New tournament", True, help="You need not play."),
            *(item_for(each) for each in found if each.status == "over"),
            *([] if after is None else [Item("Older ones", False)]),
        ]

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


class _TournamentPage:
    def __init__(self, ui: UserInterface, cup: FollowedTournament) -> None:
        self.ui, self.cup, self.client = ui, cup, cup.client

    async def run(self) -> ClientRoom | None:
        cup = self.cup
        menu = self._menu(words.heading(cup.info), lambda: list(self._items()), self._intro)
        menu.table = cup.cached(lambda: tables.leaders(cup.info, _LEADERS))
        return await self._act_on(menu)

    def _menu(self, title: str, items: Any, intro: Callable[[], list[str]]) -> Menu[PageAction]:
        return Menu(title, items, intro, partial(words.countdown, self.cup))

    async def _act_on(self, menu: Menu[PageAction]) -> ClientRoom | None:
        """Carry out what is chosen, until it leads to a room or the person goes back."""
        while action := await self.ui.choose(menu):
            try:
                if isinstance(result := await action(), ClientRoom):
                    return result
                menu.notice = result or ""
                await self.cup.fetch()
            except Refused as refusal:
                menu.notice = refusal.message
        return None

    def _intro(self) -> list[str]:
        info = self.cup.info
        before = [words.terms_in_words(info), info.tie_rule] if info.status == "waiting" else []
        return [
            *before,
            *filter(None, [words.state_in_words(info), words.own_state(info), info.note]),
        ]

    def _items(self) -> Iterator[Item[PageAction]]:
        """What cannot be undone is never first, where a change could put it under the cursor."""
        cup, info = self.cup, self.cup.info
        if (board := own_board(info)) and board.room and board.room in self.client.rooms:
            yield Item("Go to your board", partial(self.client.room, board.room))
        is_in = own_line(info) in still_in(info)
        enter = partial(cup.tell, wire.EnterTournament(cup.code))
        if info.status == "waiting" and not is_in:
            yield Item("Enter", enter)
        if info.round:
            yield Item("Standings", self._standings, help="With the tie-breaks.")
            yield Item("Boards", self._boards, help="Watch any game, or replay a finished one.")
            yield Item("Bracket" if info.format == "knockout" else "Crosstable", self._results)
        yield Item("Terms and links", self._terms, help="How it runs, and how others get here.")
        if info.status != "waiting" and takes_entrants(info) and not is_in:
            yield Item(
                "Enter again" if own_line(info) else "Enter late",
                enter,
                help="You are paired from the next round.",
            )
        if info.organising:
            yield from organiser.items(self.ui, cup)
        if is_in and info.status != "over":
            yield Item("Withdraw", self._withdraw)
        if info.round:
            yield Item("Export", self._export, help="The standings as CSV or JSON.")

    async def _withdraw(self) -> None:
        info = self.cup.info
        question = "The games scheduled for you go to your opponents. "
        question += "You keep your points." if takes_entrants(info) else "You cannot come back."
        if not info.round or await self.ui.confirm(
            "Withdraw", question, "Yes, withdraw", "No, stay in"
        ):
            await self.cup.tell(wire.LeaveTournament(self.cup.code))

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
        menu.table = cup.cached(lambda: tables.standings(cup.info))
        await self.ui.choose(menu)

    async def _results(self) -> None:
        cup = self.cup
        async with cup.with_rounds():
            results = cup.cached(lambda: tables.results(cup.info, cup.rounds))
            title, key, _ = results()
            menu = self._menu(title, tuple, lambda: [key])
            menu.table = lambda: results()[2]
            await self.ui.choose(menu)

    async def _boards(self) -> ClientRoom | None:
        cup = self.cup
        #: The rounds that were chosen. Until one is, the latest is shown.
        chosen: list[int] = []

        def items() -> Iterator[Item[Any]]:
            info, names = cup.info, words.EntrantNames(cup.info)
            round = chosen[-1] if chosen else info.round
            if info.round > 1:
                yield setting("Round", "", range(1, info.round + 1), round, chosen.append)
            for at, board in enumerate(boards_of(info, cup.rounds, round)):
                label, score = (
                    f"Board {at + 1}: {names.of_board(board)}",
                    words.score_of(info, board),
                )
                show = partial(self._board, round, at, board)
                yield Item(label, show, score, "Watch it." * bool(board.room))

        async with cup.with_rounds():
            return await self._act_on(self._menu("Boards", lambda: list(items()), list))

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
        intro = f"For the games' records: pencilgames tournament export {cup.code} --games FOLDER"
        if not (suffix := await self.ui.pick("Export", items, intro)):
            return ""
        if suffix == ".csv":
            text = for_excel(export.in_csv(cup.info))
        else:
            text = export.in_json(cup.info, await fetch_rounds(self.client.session, cup.code))
        return await self.ui.save_record(text, name, suffix)
