import io
import re
import sys

import pytest
import typer

from pencilgames.cli import load_app, main
from tests.server.daemon.harness import pencilgames


def helps(command, parent=None):
    context = command.context_class(command, parent, command.name)
    yield command.get_help(context)
    for subcommand in getattr(command, "commands", {}).values():
        yield from helps(subcommand, context)


def test_no_help_names_a_python_type():
    text = "\n".join(helps(typer.main.get_command(load_app())))
    assert "--name NAME" in text and "[OPTIONS] GAME" in text
    assert not re.findall(r"<(?:str|int|float|path)[a-z ]*>|\{\w+\}", text)


def test_the_list_of_commands_is_the_same_without_building_them():
    command = typer.main.get_command(load_app())
    whole = command.get_help(command.context_class(command, None, "pencilgames", terminal_width=78))
    listed = pencilgames("--help").output.partition("Commands:")[2]
    assert listed.split() == whole.partition("Commands:")[2].split()
    assert "..." not in listed


@pytest.mark.parametrize(
    ("flag", "told"),
    [
        ("--games=x", "--games takes a whole number from 1."),
        ("--games=0", "--games takes a whole number from 1."),
        ("--move-time=1s", "--move-time takes a number."),
    ],
)
def test_a_bad_number_is_explained(flag, told):
    assert told in pencilgames("arena", "boxes", "easy", "hard", flag).complaint


def test_a_misspelt_command_gets_a_suggestion():
    assert "'history', 'host'? See `pencilgames --help`." in pencilgames("hstory").complaint


def test_windows_gets_no_wildcards_expanded_and_its_json_in_utf_8(monkeypatch):
    def run(windows_expand_args, **_):
        print(windows_expand_args, "Łukasz", end="", flush=True)

    monkeypatch.setattr("pencilgames.cli.load_app", lambda command: run)
    for flag, printed in (("--json", "False Łukasz"), ("--plain", "False ?ukasz")):
        monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
        monkeypatch.setattr(sys, "argv", ["pencilgames", "history", flag])
        with pytest.raises(SystemExit):
            main()
        assert pipe.buffer.getvalue().decode() == printed
