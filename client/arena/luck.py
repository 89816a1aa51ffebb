"""All that a run's seed decides. What these give for a seed is part of a run's format."""

import hashlib
from random import Random

from pencilgames.client.runner import seeding

#: A seed is drawn below this, so that any reader of JSON keeps it exact.
SEED_LIMIT = 2**53


class Luck:
    """Every value is a keyed hash, so none tells anything of the seed or of another value.

    `index` counts games from 0. The `seats` games of a meeting share their opener and, if
    `shares_openings`, their opening moves.
    """

    def __init__(self, seed: int | None, seats: int, shares_openings: bool) -> None:
        self._seed, self._seats, self._shares_openings = seed, seats, shares_openings
        # Slow on purpose: trying seeds against what a bot is sent takes milliseconds for each.
        self._key = hashlib.pbkdf2_hmac("sha256", str(seed).encode(), b"pencilgames arena", 20_000)

    def _derive(self, *parts: object) -> bytes:
        return hashlib.blake2b(repr(parts).encode(), key=self._key, digest_size=32).digest()

    def commitment(self) -> str:
        """Names the seed without giving it away."""
        return self._derive("commitment").hex()

    def seating(self, meeting: int) -> Random:
        return Random(self._derive("seating", meeting))

    def opener(self, index: int) -> int:
        return int.from_bytes(self._derive("first", index // self._seats)) % self._seats

    def opening(self, index: int) -> Random:
        number = index // self._seats if self._shares_openings else index
        return Random(self._derive("opening", number))

    def game_seed(self, index: int) -> bytes:
        return self._derive("game", index)

    def seat_seed(self, index: int, seat: int) -> int:
        return int.from_bytes(self._derive("seat", index, seat)[:16])

    def move_seed(self, seat_seed: int, ply: int) -> int:
        return seeding.move_seed(seat_seed, ply)

    def note(self, index: int) -> str:
        """For a game's record: what `bot debug` needs to give a bot the same chance again."""
        seeds = " ".join(f"{self.seat_seed(index, seat):032x}" for seat in range(self._seats))
        return f"arena game {index + 1}, seat seeds {seeds}"


class LuckFormat1(Luck):
    """For a run that 1.0.0 began, in which the games of a meeting share all their luck."""

    def seating(self, meeting: int) -> Random:
        return Random(seeding.derive_seed(self._seed, meeting))

    def opener(self, index: int) -> int:
        return seeding.derive_seed("first", self.game_seed(index)) % self._seats

    def opening(self, index: int) -> Random:
        return Random(seeding.derive_seed("opening", self.game_seed(index)))

    def game_seed(self, index: int) -> bytes:
        return hashlib.sha256(f"{self._seed} {index // self._seats}".encode()).digest()

    def seat_seed(self, index: int, seat: int) -> int:
        return seeding.seat_seed_format_1(self._seed, index, seat)

    def move_seed(self, seat_seed: int, ply: int) -> int:
        return seeding.move_seed_format_1(seat_seed, ply)

    def note(self, index: int) -> str:
        return f"arena seed {self._seed}, game {index + 1}"
