"""What the two terminal interfaces share."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable
from itertools import count
from pathlib import Path

from pencilgames.client.ui.interface import Question, UserInterface


class TerminalInterface(UserInterface):
    @abstractmethod
    def run(self, main: Callable[[], Awaitable[None]]) -> None:
        """Run a trio function, until it returns or `running` is cancelled."""

    async def save_record(self, text: str, game: str) -> str:
        names = (f"{game}-{number}.txt" for number in count(1))
        free = next(name for name in names if not Path(name).exists())
        question = Question("Save the game", "Name the file to write.", "File", free)
        while name := await self.ask(question):
            try:
                with (path := Path(name).expanduser()).open("x", encoding="utf-8") as file:
                    file.write(text)
                return f"Saved as {path.absolute()}"
            except FileExistsError:
                question.notice = "That file exists. Choose another name."
            except (OSError, RuntimeError) as error:
                why = getattr(error, "strerror", error)
                question.notice = f"Cannot write there: {why}. Choose another name."
            question.answer = name
        return ""
