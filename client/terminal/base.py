"""What the two terminal interfaces share."""

import errno
from abc import abstractmethod
from collections.abc import Awaitable, Callable
from itertools import count
from pathlib import Path

from pencilgames.client.ui.interface import Question, UserInterface

_WHY_NOT: dict[int | None, str] = {
    **dict.fromkeys((errno.ENOENT, errno.ENOTDIR), "there is no such folder"),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), "you may not write in that folder"),
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT), "the disk is full"),
    errno.EIO: "the disk failed",
}


class TerminalInterface(UserInterface):
    @abstractmethod
    def run(self, main: Callable[[], Awaitable[None]]) -> None:
        """Run a trio function, until it returns or `running` is cancelled."""

    async def save_record(self, text: str, game: str, suffix: str = ".txt") -> str:
        names = (f"{game}-{number}{suffix}" for number in count(1))
        free = next(name for name in names if not Path(name).exists())
        question = Question(
            "Save the game" if suffix == ".txt" else "Save", "Name the file to write.", "File", free
        )
        while name := await self.ask(question):
            try:
                with (path := Path(name).expanduser()).open("x", encoding="utf-8") as file:
                    file.write(text.replace("\r\n", "\n"))
                return f"Saved as {path.absolute()}"
            except FileExistsError:
                question.notice = "That file exists. Choose another name."
            except (OSError, RuntimeError, ValueError) as error:
                why = _WHY_NOT.get(getattr(error, "errno", None), "that is no name for a file")
                question.notice = f"Cannot write there: {why}. Choose another name."
            question.answer = name
        return ""
