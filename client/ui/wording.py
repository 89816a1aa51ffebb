"""Games, rooms and results in words."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pencilgames.client.boards.text import counted
from pencilgames.protocol.clock import spell_clock
from pencilgames.protocol.game import REASONS, Outcome
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.messages import Clock, Invited, Listing, Person, RoomInfo
from pencilgames.protocol.options import Option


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
    for option, value in _house_rules(info.game, info.options, len(info.players)):
        terms.append(option.help if value is True else f"{label_of(option)}: {value}.")
    return terms


def invitation_in_words(invited: Invited) -> str:
    """Who invites us to what, with whom, and how it differs from the classic game."""
    terms = [clock_in_words(invited.clock)] if invited.clock else []
    for option, value in _house_rules(invited.game, invited.options, len(invited.players) + 1):
        terms.append(label_of(option).lower() + ("" if value is True else f" {value}"))
    text = f"{invited.by} invites you to {title_of(invited.game)}"
    if terms:
        text += f" ({', '.join(terms)})"
    if others := [name for name in invited.players if name != invited.by]:
        text += f" with {listed(others)}"
    return f"{text}."


def label_of(option: Option) -> str:
    return option.name.replace("_", " ").capitalize()


def _house_rules(game: str, values: Mapping[str, Any], seats: int) -> Iterator[tuple[Option, Any]]:
    """The options that are not as in the classic game. An older server may not send them all."""
    for option in GAMES[game].options if game in GAMES else ():
        if (value := values.get(option.name)) not in (None, option.default(seats)):
            yield option, value


def activity_of(person: Person) -> str:
    busy = person.activity != "free" and person.game
    return f"{person.activity} {title_of(busy)}" if busy else person.activity
