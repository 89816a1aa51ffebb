"""A tournament on a screen that nobody touches: its tables take turns, a page at a time."""

from dataclasses import replace
from functools import partial
from itertools import count

import trio

from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.rooms import PlayerClient
from pencilgames.client.state.tournaments import FollowedTournament
from pencilgames.client.ui.interface import Menu, UserInterface
from pencilgames.client.ui.text_table import TextTable
from pencilgames.client.ui.tournaments import tables
from pencilgames.client.ui.tournaments import wording as words

_PAGE_SECONDS = 8
_ROWS = 12


async def project(ui: UserInterface, client: PlayerClient, code: str) -> None:
    """Show it until cancelled."""
    cup, turn = FollowedTournament(client, code), 0

    def intro() -> list[str]:
        info = cup.info
        lines = [f"{words.state_in_words(info)} {info.note}", pages()[turn % len(pages())][0]]
        is_open = info.status == "waiting" and client.link
        menu.link = f"{client.link}/{cup.code}" if is_open else ""
        return [*lines, *[words.terms_in_words(info), f"  {menu.link}"] * bool(is_open)]

    async def turn_pages() -> None:
        nonlocal turn
        for turn in count():  # noqa: B007
            ui.refresh()
            await trio.sleep(_PAGE_SECONDS)

    async with cup.following(), cup.with_rounds(), open_tasks() as nursery:
        pages = cup.cached(lambda: _pages(cup))
        corner = partial(words.countdown, cup)
        menu = Menu[None](words.heading(cup.info), tuple, intro, corner, back="")
        menu.table = lambda: pages()[turn % len(pages())][1]
        nursery.start_soon(turn_pages)
        while True:
            await ui.choose(menu)


def _pages(cup: FollowedTournament) -> list[tuple[str, TextTable]]:
    """Each has its caption. The best of the standings come again after every other page."""
    info = cup.info
    if not info.round:
        return _paged("", tables.leaders(info))
    playing = _paged(f"Round {info.round}", tables.boards(info, info.boards))
    results = []
    if len(info.standings) <= _ROWS or info.format == "knockout":
        title, _, table = tables.results(info, cup.rounds)
        results = _paged(title, table, 2 * _ROWS)[:4]
    if info.format == "knockout" and info.status != "over":
        return results + playing
    best, *rest = _paged("Standings", tables.standings(info))
    others = playing * (info.status != "over") + rest + results
    return [page for other in others for page in (best, other)] or [best]


def _paged(caption: str, table: TextTable, rows: int = _ROWS) -> list[tuple[str, TextTable]]:
    starts = range(0, len(table.rows) or 1, rows)
    return [
        (
            caption + f", {number} of {len(starts)}" * bool(caption and starts[1:]),
            replace(table, rows=table.rows[at : at + rows], marked=()),
        )
        for number, at in enumerate(starts, 1)
    ]
