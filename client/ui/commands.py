"""What can be done in a room besides moving. Each command is a key, a word and a menu line."""

from collections.abc import Iterator
from functools import partial

from pencilgames.client.state.rooms import ClientRoom
from pencilgames.client.ui.command import Command as Command
from pencilgames.client.ui.history import open_last_game
from pencilgames.client.ui.interface import Item, UserInterface
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.client.ui.rules_page import rules_page
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import BadNotation, Refused
from pencilgames.protocol.games import GAMES


def commands(ui: UserInterface, local: LocalPlayers) -> Iterator[Command]:
    """The commands that are available now, the most urgent first."""
    return local.adapt(_usual_commands(ui, local))


def _usual_commands(ui: UserInterface, local: LocalPlayers) -> Iterator[Command]:
    room = local.room
    connected = not room.closed and not room.client.lost
    seated = room.seat is not None and not room.closed
    of_people: list[Command] = []
    if connected and not local.solo:  # so that the first solo board need not wait for the import
        from pencilgames.client.ui.people_commands import people_commands

        of_people += people_commands(ui, room)
    if connected and seated:
        yield from _in_play(ui, local) if room.playing else _between_games(ui, local)
        for seat in room.absent()[:1] if not local.solo else ():
            out = partial(_send, room, wire.CountOut(room.code, seat))
            label = "Count out the absent player"
            yield Command("count-out", label, out, "f9", "count out", urgent=True)
    yield from (command for command in of_people if command.key)
    if connected and room.update and room.update.outcome:
        if room.info.game in GAMES:
            review = partial(open_last_game, ui, room, review=True)
            key = "" if room.free_seats else "f3"  # which then invites someone
            yield Command("review", "Review this game", review, key, "review", asks=True)
        again = partial(open_last_game, ui, room)
        yield Command(
            "replay", "Replay or save this game", again, "f6", "replay or save", asks=True
        )
    if room.info.game in GAMES:
        rules = partial(_show_rules, ui, local)
        yield Command("rules", "Rules and notation", rules, "f1", "rules", asks=True, urgent=True)
    if local.solo:
        kept = " (the game is kept)" if room.playing and ui.interactive else ""
        yield Command("back", f"Close the board{kept}", partial(_close_board, local), asks=True)
    elif seated or not connected:
        kept = " (you keep your seat)" if seated else ""
        yield Command("back", f"Back to the lobby{kept}", partial(_close_board, local), asks=True)
    if connected and not local.solo:
        yield Command("leave", "Leave the room", partial(_leave, ui, local), asks=True)
    yield from (command for command in of_people if not command.key)
    if not ui.guest:
        yield Command("quit", "Quit pencilgames", ui.quit, asks=True)


def _in_play(ui: UserInterface, local: LocalPlayers) -> Iterator[Command]:
    room, info, update = local.room, local.room.info, local.room.update
    assert update
    game, offer = GAMES.get(info.game), info.offer
    if offer and room.seat not in offer.accepted:
        for word, key in (("accept", "f7"), ("decline", "f8")):
            answer = wire.Answer(room.code, offer.kind, word == "accept", update.number)
            run = partial(_send, room, answer)
            yield Command(word, f"{word.capitalize()} the offer", run, key, word, urgent=True)
    if game and room.my_turn and room.allows_hints:
        advise = partial(_hint, ui, local, update)
        yield Command("hint", "Ask for a hint", advise, "f3", "hint", busy_text="Thinking.")
    by_seat = {each.seat: each for each in local.rooms}
    mover = next((by_seat[m.seat] for m in reversed(room.moves) if m.seat in by_seat), None)
    allowed = info.take_backs and not info.rated
    if game and game.open_information and allowed and mover and not offer:
        back = partial(_offer, local, mover, wire.Offer(room.code, "take_back", update.number))
        yield Command("undo", "Take back a move", back, "f4", "take back")
    if not offer and not any(player and player.computer for player in info.players):
        draw = partial(_offer, local, room, wire.Offer(room.code, "draw", update.number))
        yield Command("draw", "Agree a draw" if local.shared else "Offer a draw", draw)
    yield Command("resign", "Resign", partial(_resign, ui, room, update.number), asks=True)


def _between_games(ui: UserInterface, local: LocalPlayers) -> Iterator[Command]:
    room, info = local.room, local.room.info
    if info.status == "over" and room.update and room.seat not in info.rematch:
        again = partial(_rematch, local, room.update.number)
        yield Command("rematch", "Play again", again, "enter", "play again", urgent=True)
    if info.status == "waiting" and info.host == room.seat and not (info.rated or local.solo):
        if len(info.players) - info.players.count(None) >= 2:
            start = partial(_send, room, wire.Start(room.code))
            yield Command("start", "Start with those who are here", start, "f7", "start now")
        if room.session.welcome.levels and room.free_seats:
            add = partial(_add_computer, ui, room)
            label = "Seat the computer"
            yield Command("computer", label, add, "f8", label.lower(), asks=True)


def find_command(ui: UserInterface, local: LocalPlayers, line: str) -> Command | None:
    """The command that a typed line means, or None for a move. The slash may be left out."""
    word, _, text = line.strip().removeprefix("/").partition(" ")
    word, room = word.lower(), local.room
    known = {command.word: command for command in commands(ui, local)}
    if word == "say" and text:
        return Command("say", "", partial(say, room, text))
    if line.lstrip().startswith("/"):
        if word not in known:
            raise Refused("not_allowed", f"What works now: /{' /'.join(known)} /say TEXT")
    elif text or _is_move(room.info.game, line):
        return None
    return known.get(word)


def _is_move(game: str, line: str) -> bool:
    try:
        GAMES[game].read(line)
    except (KeyError, BadNotation):
        return False
    return True


async def say(room: ClientRoom, text: str) -> None:
    await _send(room, wire.Say(room.code, text))


async def _send(room: ClientRoom, request: wire.AnyRequest) -> None:
    await room.client.ask(request, wire.Ok)


async def _hint(ui: UserInterface, local: LocalPlayers, update: wire.Update) -> str | None:
    from pencilgames.client.runner.advice import hint
    from pencilgames.client.ui.hints import explain_hint

    if not local.solo and local.room.session.has("people"):
        await _send(local.room, wire.UseHint(local.room.code))
    move = await hint(ui.computer, update, local.room.info.options, id(ui))
    notice = await explain_hint(local, update, move)
    board = local.catch_up(ui.ascii)
    if not board or (board.scene.update.view, board.seat) != (update.view, update.seat):
        return None
    board.hint = move
    return notice


async def _rematch(local: LocalPlayers, number: int) -> None:
    local.bot_notice = ""
    for room in local.rooms:
        await _send(room, wire.Rematch(room.code, number))


async def _offer(local: LocalPlayers, maker: ClientRoom, offer: wire.Offer) -> None:
    """Make an offer, and accept it for every other player at this keyboard."""
    await _send(maker, offer)
    for room in local.rooms:
        if room is not maker:
            try:
                await _send(room, wire.Answer(room.code, offer.kind, True, offer.number))
            except Refused as refusal:
                if refusal.code != "game_over":  # one who has resigned cannot answer
                    raise


async def _resign(ui: UserInterface, room: ClientRoom, number: int) -> None:
    question = f"Give up this game, {room.session.welcome.name}?"
    if await ui.confirm("Resign", question, "Yes, resign", "No, play on"):
        await _send(room, wire.Resign(room.code, number))


async def _add_computer(ui: UserInterface, room: ClientRoom) -> None:
    items = [Item(level, level) for level in room.session.welcome.levels]
    if level := await ui.pick("Seat the computer", items, "How well should it play?"):
        await _send(room, wire.AddBot(room.code, level))


async def _show_rules(ui: UserInterface, local: LocalPlayers) -> None:
    page = rules_page(GAMES[local.room.info.game], local.room.info)
    page.corner = local.status
    await ui.choose(page)


async def _close_board(local: LocalPlayers) -> None:
    local.showing = False


async def _leave(ui: UserInterface, local: LocalPlayers) -> None:
    room = local.room
    if room.playing and room.seat is not None:
        question = "Leaving resigns the game and gives up your seat."
        if not await ui.confirm("Leave the room", question, "Resign and leave", "Play on"):
            return
    await room.client.leave(room)
    local.showing = False
