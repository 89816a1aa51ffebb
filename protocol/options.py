"""House rules: what a game lets its host choose, and checking what was chosen."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from pencilgames.protocol.errors import Refused, nearest, quote

Options = Mapping[str, Any]


class Switch(Struct, frozen=True):
    """An option that is off unless asked for."""

    name: str
    help: str

    def default(self, seats: int) -> bool:
        return False

    def check(self, value: object) -> None:
        if not isinstance(value, bool):
            raise Refused("bad_options", f"Set {self.name} to true or false.")


class Number(Struct, frozen=True):
    """A whole-number option. `defaults` is for two players, for three or four, and for more."""

    name: str
    help: str
    low: int
    high: int
    defaults: tuple[int, int, int]

    def default(self, seats: int) -> int:
        return self.defaults[0 if seats <= 2 else 1 if seats <= 4 else 2]

    def check(self, value: object) -> None:
        if type(value) is not int or not self.low <= value <= self.high:
            raise Refused(
                "bad_options", f"Set {self.name} to a whole number from {self.low} to {self.high}."
            )


Option = Switch | Number


def resolve(known: Iterable[Option], asked: Options, seats: int) -> dict[str, Any]:
    """Every option with its value, `first` among them, or a refusal of what was asked."""
    by_name = {option.name: option for option in known}
    options: dict[str, Any] = {"first": 0} | {n: o.default(seats) for n, o in by_name.items()}
    for name, value in asked.items():
        if name in by_name:
            by_name[name].check(value)
        elif name != "first":
            raise Refused(
                "bad_options",
                f"This game has no option {quote(name)}. Did you mean {nearest(name, options)}? "
                f"Its options are: {', '.join(options)}.",
            )
        elif value != "random" and (type(value) is not int or not 0 <= value < seats):
            raise Refused("bad_options", f"Set first to a seat from 0 to {seats - 1}, or random.")
        options[name] = value
    return options


_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_options(pairs: Iterable[str]) -> dict[str, bool | int | str]:
    """Options as people type them: `rows=7`, `no_flying=true`, or just `no_flying`."""
    options: dict[str, bool | int | str] = {}
    for pair in pairs:
        name, equals, text = (part.strip() for part in pair.lower().partition("="))
        value: bool | int | str = _TRUTH.get(text, text) if equals else True
        if text.isascii() and text.isdigit() and len(text) < 10:
            value = int(text)
        options[name.replace("-", "_")] = value
    return options
