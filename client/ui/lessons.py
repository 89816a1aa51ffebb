"""Playing the guided first games."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from pencilgames.client.coach.lessons import LESSONS, Lesson, LessonStep, first_match, skip_ahead
from pencilgames.client.coach.position import GamePosition
from pencilgames.client.state.profile import ProfileNotes
from pencilgames.client.ui.command import Command
from pencilgames.client.ui.interface import Item, Menu, UserInterface
from pencilgames.client.ui.practice import Practice
from pencilgames.client.ui.wording import title_of


async def lessons(ui: UserInterface) -> None:
    intro = ["A guided game takes about two minutes, and teaches one idea."]
    menu: Menu[Lesson] = Menu("Learn a game", intro=lambda: intro)
    while True:
        done = ui.profile.notes().lessons if ui.profile else []
        menu.items = [
            Item(title_of(game), lesson, lesson.idea + " (done)" * (game in done))
            for game, lesson in LESSONS.items()
        ].copy
        if not (lesson := await ui.choose(menu)):
            return
        await GuidedGame(ui, lesson).run()


class GuidedGame(Practice):
    heading = "guided game"

    def __init__(self, ui: UserInterface, lesson: Lesson) -> None:
        super().__init__(ui, lesson.start(), 0, "easy")
        self._lesson = lesson
        #: How many moves the person has made.
        self._made = 0

    def _step(self, number: int) -> LessonStep:
        return self._lesson.steps[min(number, len(self._lesson.steps) - 1)]

    def objection(self, move: str) -> str:
        step = self._step(self._made)
        if any(fnmatchcase(move, pattern) for pattern in step.accepted):
            return ""
        wanted = first_match(step.accepted, self.position)
        return step.correction or f"In this guided game, play {wanted}."

    def moved(self, move: str, after: GamePosition) -> GamePosition:
        men, self._made = self._step(self._made).skip_to, self._made + 1
        return skip_ahead(after, men) if men else after

    def prepared_reply(self) -> str | None:
        return first_match(self._step(self._made - 1).replies, self.position)

    def changed(self) -> None:
        steps, state = self._lesson.steps, self.position.state
        if state.outcome:
            self.coaching = ["Well played", self._lesson.moral]
            if self.ui.profile:
                self.ui.profile.change(self._note_as_done)
        elif self.seat in state.to_move and self._made < len(steps):
            self.coaching = [f"Step {self._made + 1} of {len(steps)}", steps[self._made].text]

    def _note_as_done(self, notes: ProfileNotes) -> None:
        notes.lessons = sorted({*notes.lessons, self._lesson.game})

    def own_commands(self, hint: Command | None) -> Iterator[Command]:
        if not self.room.playing:
            yield Command("done", "Finish", self.close, "enter", "finish", True, True)
        if hint:
            yield Command("hint", "Show the move", self._show_move, "f3", "show me", urgent=True)
        yield Command("rematch", "Start again", self._restart)

    async def _show_move(self) -> str:
        move = first_match(self._step(self._made).accepted, self.position)
        self.light_up(move)
        return f"Hint: {move}"

    async def _restart(self) -> None:
        self._made = 0
        await self.go_back(everything=True)
