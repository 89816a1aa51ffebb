"""Games, rooms and results in words."""

import math
from collections.abc import Sequence

from pencilgames.client.boards.text import counted
from pencilgames.protocol.clock import spell_clock
from pencilgames.protocol.game import REASONS, Outcome
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.messages import Clock, Invited, Listing, Person, RoomInfo


def title_of(game: str) -> str:
    return GAMES[game].title if game in GAMES else game


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def marked(name: str, bot: bool) -> str:
    return f"{name} (bot)" if bot else name


def verdict(game: str, outcome: Outcome, names: Sequence[str], you: int | None = None) -> str:
    """Who won and why."""
    winners = ["You" if seat == you else names[seat] for seat in outcome.winners]
    verb = "win" if len(winners) > 1 or you in outcome.winners else "wins"
    who = f"{listed(winners)} {verb}" if winners else "A tie"
    reason = outcome.reason
    why = GAMES[game].explain(reason) if game in GAMES else REASONS.get(reason, reason)
    return because(who, why)


def because(what: str, why: str) -> str:
    return f"{what} {why}" if why.startswith(("by ", "on ")) else f"{what}: {why}"


def clock_in_words(clock: Clock | None) -> str:
    if clock is None:
        return "none"
    if clock.total is None:
        return f"{clock.per_move:g} s a move"
    return f"{clock.total / 60:g} min" + f" + {clock.increment:g} s a move" * bool(clock.increment)


def time_left(seconds: float) -> str:
    minutes, rest = divmod(math.ceil(seconds), 60)
    return f"{minutes}:{rest:02}"


def about(room: Listing) -> str:
    """Who is in a listed room, and on what terms."""
    names = [marked(name, seat in room.bots) for seat, name in enumerate(room.players) if name]
    free = room.players.count(None) - len(room.reserved)
    terms = [
        listed(names),
        f"{counted(free, 'seat')} free" if free > 1 else "",
        f"{len(room.reserved)} invited" if room.reserved else "",
        "away" if room.away else "",
        "rated" if room.rated else "",
        spell_clock(room.clock) if room.clock else "",
    ]
    return ", ".join(filter(None, terms))


def terms_of(info: RoomInfo) -> list[str]:
    """How a room differs from the classic game, a sentence for each difference."""
    terms = ["This game is rated."] if info.rated else []
    if info.clock:
        terms.append(f"Clock: {clock_in_words(info.clock)}.")
    if not (info.rated or (info.hints and info.take_backs)):
        off = ["hints"] * (not info.hints) + ["take-backs"] * (not info.take_backs)
        terms.append(f"No {' or '.join(off)}.")
    for option in GAMES[info.game].options if info.game in GAMES else ():
        value = info.options.get(option.name)
        if value != option.default(len(info.players)):
            terms.append(option.help if value is True else f"{option.name.capitalize()}: {value}.")
    return terms


def invitation_in_words(invited: Invited) -> str:
    """Who invites us to what, with whom, and how it differs from the classic game."""
    others = [name for name in invited.players if name != invited.by]
    terms = [clock_in_words(invited.clock)] if invited.clock else []
    for option in GAMES[invited.game].options if invited.game in GAMES else ():
        value, name = invited.options.get(option.name), option.name.replace("_", " ")
        if value not in (None, option.default(len(invited.players) + 1)):
            terms.append(name if value is True else f"{name} {value}")
    text = f"{invited.by} invites you to {title_of(invited.game)}"
    return (
        text
        + f" ({', '.join(terms)})" * bool(terms)
        + f" with {listed(others)}" * bool(others)
        + "."
    )


def activity_of(person: Person) -> str:
    busy = person.activity != "free" and person.game
    return f"{person.activity} {title_of(busy)}" if busy else person.activity
