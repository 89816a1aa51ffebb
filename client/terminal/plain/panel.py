"""A menu's side panel in lines of text: who is here, who comes and goes, and their chat."""

from pencilgames.client.ui.interface import SidePanel
from pencilgames.client.ui.wording import listed

#: With more people than this, comings and goings would drown everything else.
_MOST_TOLD = 20


class PlainPanel:
    """Lasts as long as its panel, so that no line of chat is said twice."""

    def __init__(self, panel: SidePanel) -> None:
        self.panel = panel
        self._people: dict[str, str] = {}
        self._chat_number = 0

    def who(self, everyone: bool = False) -> str:
        self._people = dict(self.panel.people())
        if len(self._people) > _MOST_TOLD and not everyone:
            return f"{self.panel.heading()}."
        names = [f"{name} ({doing})" for name, doing in self._people.items()]
        return f"{self.panel.heading()}: {listed(names)}." if names else ""

    def changes(self) -> list[str]:
        before, self._people = self._people, dict(self.panel.people())
        lines = [f"{name} has gone." for name in before if name not in self._people]
        for name, doing in self._people.items():
            if before.get(name) != doing and doing != "you":
                lines.append(f"{name} is {doing}." if name in before else f"{name} has come.")
        if len(self._people) > _MOST_TOLD:
            lines = []
        for number, speaker, text in self.panel.chat():
            if number > self._chat_number:
                self._chat_number = number
                lines.append(f"Chat from {speaker}: {text}" if speaker else text)
        return lines
