"""The requests about tournaments."""

from collections.abc import Callable
from typing import Any

from pencilgames.protocol import messages as m
from pencilgames.protocol import tournaments as pure
from pencilgames.protocol.errors import Refused, quote
from pencilgames.server.config import CurrentConfig
from pencilgames.server.handlers.hosts import HostHandlers
from pencilgames.server.model import tournament_commands as commands
from pencilgames.server.model.codes import read_code
from pencilgames.server.model.tournament import Competition
from pencilgames.server.net.connection import ClientConnection
from pencilgames.server.presence import Presence
from pencilgames.server.rate_limits import RateLimiter
from pencilgames.server.store import tournaments as stored
from pencilgames.server.tournaments.registry import TournamentRegistry

_GAMES_IN_A_PAGE = 1500


class TournamentHandlers:
    def __init__(
        self,
        current: CurrentConfig,
        limiter: RateLimiter,
        presence: Presence,
        tournaments: TournamentRegistry,
        hosts: HostHandlers,
        levels: tuple[str, ...],
    ) -> None:
        self._current = current
        self._limiter = limiter
        self._presence = presence
        self._tournaments = tournaments
        self._store = tournaments.store
        self._hosts = hosts
        self._levels = levels

    async def create(self, player: ClientConnection, asked: m.CreateTournament) -> m.TournamentInfo:
        usual = m.Clock(per_move=self._current.config.quick_match_seconds)
        cup = commands.create(player.who, asked, usual, self._store.now())
        self._limiter.use(player.address, "new_tournaments")
        return await self._describe(player, await self._tournaments.create(cup))

    async def list(self, player: ClientConnection, request: m.ListTournaments) -> m.Tournaments:
        return await self._store.read(stored.page, request.after)

    async def show(self, player: ClientConnection, request: m.GetTournament) -> m.TournamentInfo:
        code = read_code(request.tournament)
        if request.follow:  # ahead of the read, so that no change falls between the two
            self._tournaments.follow(code, player.who.id)
        try:
            return await self._describe(player, await self._tournaments.read(code))
        except Refused:
            self._tournaments.unfollow(code, player.who.id)
            raise

    async def _describe(self, player: ClientConnection, cup: Competition) -> m.TournamentInfo:
        state, terms, lines = cup.state, cup.terms, await self._tournaments.standings(cup)
        player.spent += state.entrants // 16
        rooms = {game.board: room for room, game in cup.under_way.items()}
        boards = tuple(
            m.TournamentBoard(pairing.first, pairing.second, pairing.results, rooms.get(board))
            for board, pairing in enumerate(state.latest_round())
        )
        due = cup.next_round_at()
        return m.TournamentInfo(
            tournament=cup.code,
            status=cup.status,
            standings=lines,
            title=terms.title,
            organiser=cup.organiser.name,
            game=terms.games[0],
            rotation=terms.games[1:],
            format=state.format,
            games=state.games,
            clock=terms.clock,
            options=terms.options,
            pause=terms.pause,
            play_offs=state.play_offs,
            tie_rule=pure.tie_rule(state),
            round=len(state.rounds),
            rounds=pure.planned_rounds(state),
            boards=boards,
            note=cup.note,
            next_round_in=None if due is None else max(0.0, due - self._store.now()),
            you=cup.number_of(player.who.id),
            organising=player.who.id in (cup.organiser.id, self._hosts.owner),
        )

    async def rounds(self, player: ClientConnection, request: m.GetRounds) -> m.TournamentRounds:
        cup = await self._tournaments.read(read_code(request.tournament))
        page, games, at = [], 0, request.after
        while at < len(cup.state.rounds) and games < _GAMES_IN_A_PAGE:
            records = {(board, game): record for board, game, record in cup.records[at]}
            boards = []
            for board, pairing in enumerate(cup.state.rounds[at]):
                played = tuple(records.get((board, game)) for game in range(len(pairing.results)))
                boards.append(
                    m.TournamentBoard(pairing.first, pairing.second, pairing.results, None, played)
                )
                games += max(1, len(played))
            page.append(tuple(boards))
            at += 1
        player.spent += games // 16
        return m.TournamentRounds(tuple(page), at if at < len(cup.state.rounds) else None)

    async def enter(self, player: ClientConnection, request: m.EnterTournament) -> m.Ok:
        return await self._change(player, request, commands.enter)

    async def leave(self, player: ClientConnection, request: m.LeaveTournament) -> m.Ok:
        return await self._change(player, request, commands.leave)

    async def start(self, player: ClientConnection, request: m.StartTournament) -> m.Ok:
        cup = await self._tournaments.read(read_code(request.tournament))
        banned = await self._store.read(stored.banned_players, cup.code, self._store.now())
        ratings = await self._store.read(stored.ratings_of, cup.code, cup.terms.games[0])
        return await self._change(player, request, commands.start, banned, ratings)

    async def add(self, player: ClientConnection, request: m.AddEntrant) -> m.Ok:
        if (request.name is None) == (request.level is None):
            raise Refused("bad_message", "Give either a player's name or the computer's level.")
        if request.name is not None:
            other = await self._store.read(stored.entrant_named, request.name, player.who.id)
            if other.id != player.who.id and self._store.now() < player.muted_until:
                raise Refused("not_allowed", "You are muted, so the others must enter themselves.")
            cup = await self._tournaments.read(read_code(request.tournament))
            await self._change(player, request, commands.add_player, other)
            # Told only the first time, or adding and removing would be a way to flood someone.
            if other.id not in {*cup.players(), *cup.removed, player.who.id}:
                told = f"{player.who.name} has entered you in tournament {cup.code}."
                self._presence.send([other.id], m.Notice(told))
            return m.Ok()
        if (level := request.level or "") not in self._levels:
            levels = ", ".join(self._levels) or "a player's name"
            raise Refused("bad_options", f"There is no level {quote(level)} here. Try: {levels}.")
        most = self._current.config.limits.computer_seats_per_player
        return await self._change(player, request, commands.add_computer, level, most)

    async def remove(self, player: ClientConnection, request: m.RemoveEntrant) -> m.Ok:
        return await self._change(player, request, commands.remove, request.name)

    async def pause(self, player: ClientConnection, request: m.PauseTournament) -> m.Ok:
        return await self._change(player, request, commands.pause, request.on)

    async def correct(self, player: ClientConnection, request: m.CorrectResult) -> m.Ok:
        return await self._change(player, request, commands.correct, request)

    async def cancel(self, player: ClientConnection, request: m.CancelTournament) -> m.Ok:
        return await self._change(player, request, commands.cancel)

    async def _change(
        self,
        player: ClientConnection,
        request: m.InTournament,
        command: Callable[..., Competition],
        *arguments: Any,
    ) -> m.Ok:
        """The host of the whole server may do whatever an organiser may."""
        is_own = isinstance(request, m.EnterTournament | m.LeaveTournament)
        overrules = player.who.id == self._hosts.owner and not is_own

        def apply(cup: Competition) -> Competition:
            return command(cup.organiser if overrules else player.who, *arguments, cup)

        await self._tournaments.change(read_code(request.tournament), apply)
        return m.Ok()
