"""The five built-in games as plug-ins.

pyproject.toml names each as an entry point, but they are loaded from here, since a search is slow.
"""

from pencilgames.protocol.game import AnyGame
from pencilgames.protocol.games.battleship import Battleship
from pencilgames.protocol.games.boxes import Boxes
from pencilgames.protocol.games.morris import Morris
from pencilgames.protocol.games.tictactoe import TickTackToe
from pencilgames.protocol.games.tiptaptoe import TipTapToe
from pencilgames.protocol.plugin import GamePlugin


def _plugin(rules: AnyGame, bot_view: str | None = None) -> GamePlugin:
    name, kind = rules.name, type(rules).__name__
    return GamePlugin(
        rules,
        board=f"pencilgames.client.boards.{name}:{kind}Board",
        levels=f"pencilgames.client.engines.{name}:LEVELS",
        bot_view=bot_view,
        starter=f"pencilgames.client.kit.starters.{name}",
        encoding=f"pencilgames.client.kit.zoo.encodings:{kind}Encoding",
    )


TICTACTOE = _plugin(TickTackToe())
BOXES = _plugin(Boxes())
BATTLESHIP = _plugin(Battleship(), "pencilgames.client.runner.battleship_view:BattleshipBotView")
MORRIS = _plugin(Morris())
TIPTAPTOE = _plugin(TipTapToe())

#: In the order of every menu.
BUILT_IN = {each.rules.name: each for each in (TICTACTOE, BOXES, BATTLESHIP, MORRIS, TIPTAPTOE)}

#: Other names that people use. Unlike an alias, each gives way to a plug-in of that name.
NICKNAMES = {
    nickname: game
    for game, nicknames in {
        "tictactoe": "ttt xo oxo noughts-and-crosses tic-tac-to tick-tac-toe tic-tack-toe",
        "boxes": "box dots dots-n-boxes dots-boxes",
        "battleship": "battleships salvo sea-battle",
        "morris": "9-mens-morris nine-men-morris nine-mans-morris nmm 9mm mills merels",
    }.items()
    for nickname in nicknames.split()
}
