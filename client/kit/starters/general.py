"""A bot that plays at random. To see what it knows, print(view)."""

from pencilgames.client import View


def choose(view: View) -> str:
    return view.random_move()
