"""The one application that every command module adds to.

Command modules import the product inside their functions, so that `--help` starts at once.
"""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

# The flags of the commands that ask a server something without a screen.
LastServer = Annotated[
    str | None, typer.Option(metavar="HOST:PORT", help="Without one, the last that you joined.")
]
ActingName = Annotated[str | None, typer.Option(help="The player to act as.")]
ServerPassword = Annotated[
    str | None, typer.Option(envvar="PENCILGAMES_PASSWORD", help="The server's password.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class _RootGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        _name_values(self)


def _name_values(command: Any) -> None:
    """Have help show `--name NAME` and `GAME`, where Typer would show `<str>` and `{game}`."""
    for parameter in command.params:
        if not getattr(parameter, "is_flag", False) and not hasattr(parameter.type, "choices"):
            parameter.metavar = parameter.metavar or parameter.name.upper()
        if parameter.param_type_name == "argument" and parameter.metavar:
            bare = parameter.required or parameter.metavar.startswith("[")
            usage = [parameter.metavar if bare else f"[{parameter.metavar}]"]
            parameter.get_usage_pieces = lambda context, usage=usage: usage
    for subcommand in getattr(command, "commands", {}).values():
        _name_values(subcommand)


app = typer.Typer(
    name="pencilgames",
    cls=_RootGroup,
    help="Five pencil-and-paper games. With no command, opens the menu.",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
