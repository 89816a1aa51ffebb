"""The one application that every command module adds to.

Command modules import the product inside their functions, so that `--help` starts at once.
"""

import typer

app = typer.Typer(
    name="pencilgames",
    help="Five pencil-and-paper games. With no command, opens the menu.",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
