"""The pages of a person's own games: their progress in each game, and the list of them all."""

from collections.abc import Sequence

from pencilgames.client.boards.text import counted
from pencilgames.client.coach.graph import bars
from pencilgames.client.coach.progress import GameProgress, level_number
from pencilgames.client.state.profile import KeptGame, Profile
from pencilgames.client.ui.interface import Item, Menu, UserInterface
from pencilgames.client.ui.kept_games import against, record_of, when
from pencilgames.client.ui.replaying import offer_record
from pencilgames.client.ui.wording import title_of, verdict
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.text import printable

_RESULTS = ("won", "tied", "lost")
#: The latest games that the plot and a menu's line show, and that a page lists.
_PLOTTED, _IN_A_LINE, _PAGE = 30, 10, 20


async def your_games(ui: UserInterface, profile: Profile) -> None:
    menu: Menu[str] = Menu("Your games")
    while True:
        kept = profile.games()
        items = [Item(game.title, game.name, _brief(kept, game.name)) for game in GAMES.values()]
        menu.items = [*items, Item("All games", "*", counted(len(kept), "game"))].copy
        intro = "Results against the computer, the latest last: W won, T tied, L lost."
        menu.intro, menu.notice = [intro].copy, profile.problem
        if not (game := await ui.choose(menu)):
            return
        if game == "*":
            await _list_games(ui, profile, None)
        else:
            await _show_progress(ui, profile, game)


def _brief(kept: Sequence[KeptGame], game: str) -> str:
    progress, count = GameProgress(kept, game), sum(each.game == game for each in kept)
    if not count:
        return "no games yet"
    beaten = progress.highest_beaten()
    latest = "".join(result[0].upper() for _, result in progress.results[-_IN_A_LINE:])
    return ", ".join(
        filter(None, [counted(count, "game"), beaten and f"highest beaten {beaten}", latest])
    )


async def _show_progress(ui: UserInterface, profile: Profile, game: str) -> None:
    menu: Menu[bool] = Menu(f"Your progress in {title_of(game)}")
    while True:
        kept = [each for each in profile.games() if each.game == game]
        progress = GameProgress(kept, game)
        lines = [
            f"Highest level beaten: {progress.highest_beaten() or 'none yet'}.",
            f"auto now plays {progress.next_level(ui.computer.levels)}.",
            *([""] if progress.results else []),
        ]
        for level, results in progress.by_level().items():
            counts = ", ".join(f"{results[each]} {each}" for each in _RESULTS if results[each])
            lines.append(f"{level}: {counts}")
        menu.intro, menu.example = lines.copy, _plot(progress, ui.ascii)
        menu.items = ([Item("Replay or review a game", True)] * bool(kept)).copy
        if not await ui.choose(menu):
            return
        await _list_games(ui, profile, game)


def _plot(progress: GameProgress, ascii: bool) -> list[str]:
    """The level of each of the latest games, over its result."""
    if not (latest := progress.results[-_PLOTTED:]):
        return []
    rows = bars([level_number(level) / 10 for level, _ in latest], 5, ascii)
    axis = "|" if ascii else "│"
    return [
        "Level and result of each game".ljust(_PLOTTED + 4),
        *(f"{10 - 2 * y:>2}{axis}{row}" for y, row in enumerate(rows)),
        "   " + "".join(result[0].upper() for _, result in latest),
    ]


async def _list_games(ui: UserInterface, profile: Profile, game: str | None) -> None:
    menu: Menu[KeptGame | int] = Menu(f"Your games of {title_of(game)}" if game else "All games")
    shown = _PAGE
    while True:
        kept = [each for each in reversed(profile.games()) if game in (None, each.game)]
        items: list[Item[KeptGame | int]] = [_item(each) for each in kept[:shown]]
        menu.items = [*items, *[Item("Older games", 2 * shown)] * (len(kept) > shown)].copy
        menu.intro = (["None has finished yet."] * (not kept)).copy
        if (choice := await ui.choose(menu)) is None:
            return
        if isinstance(choice, int):
            shown = choice
            continue
        try:
            record_of(choice)
            item = _item(choice)
            await offer_record(ui, choice.record, choice.seat, item.label, item.help)
        except Failure as failure:
            menu.notice = str(failure)


def _item(kept: KeptGame) -> Item[KeptGame]:
    texts = (
        f"{when(kept)}  {title_of(kept.game)}",
        f"{kept.result} {against(kept)}",
        f"{verdict(kept.game, kept.outcome, kept.players, kept.seat)}.",
    )
    label, detail, explained = map(printable, texts)
    return Item(label, kept, detail, explained)
