"""What differs between one system's terminal and another's."""

from types import SimpleNamespace

import pytest

from pencilgames.client.terminal.plain.echo import console_unechoed
from pencilgames.client.terminal.start import is_c_locale, lacks_braille


def test_braille_is_drawn_only_where_the_font_has_it():
    assert lacks_braille("win32", {})
    assert lacks_braille("linux", {"TERM": "linux"})
    assert not lacks_braille("win32", {"WT_SESSION": "1"})
    assert not lacks_braille("darwin", {"TERM": "xterm-256color"})


def test_the_c_locale_counts_only_when_it_was_asked_for():
    assert is_c_locale({"LC_ALL": "POSIX", "LANG": "en_GB.UTF-8"}, True)
    assert is_c_locale({"LANG": "C", "LC_CTYPE": "C.UTF-8"}, True)
    assert not is_c_locale({"LANG": "C", "LC_CTYPE": "en_GB.UTF-8"}, False)
    assert not is_c_locale({"LC_CTYPE": "C.UTF-8"}, True)


def test_the_windows_console_has_its_echo_off_for_a_password_and_on_again_whatever_happens():
    modes = [0x1F7]
    kernel32 = SimpleNamespace(
        GetStdHandle=lambda which: {-10: 3}[which],
        GetConsoleMode=lambda _, mode: setattr(mode.contents, "value", modes[-1]),
        SetConsoleMode=lambda _, mode: modes.append(mode),
    )
    with pytest.raises(KeyboardInterrupt), console_unechoed(kernel32):
        raise KeyboardInterrupt
    assert modes == [0x1F7, 0x1F3, 0x1F7]
