"""Random escape sequences to which nothing is bound, of every kind that a terminal sends."""

from random import Random


def unbound(rng: Random) -> bytes:
    def number():
        return rng.choice([rng.randrange(10), rng.randrange(300), 10 ** rng.randrange(30)])

    held = rng.choice([2, 3, 4, 6, 7, 8, 9])
    button = rng.randrange(128) | rng.choice([4, 8, 16])
    far = 500 + number()
    body = rng.choice(["11;rgb:1e1e/2a2a/3b3b", "52;c;b2", "1$r0m", ">|term 4.2", "Gi=1;OK"])
    key = rng.choice([chr(rng.randrange(128)), "é", "山", "🩷"])
    if rng.random() < 0.1:
        return b"\x1b[M" + bytes([32 + button, rng.randrange(256), rng.randrange(256)])
    kinds = [
        f"[{rng.choice([13, 27, 32, 50, 52, 99, number()])};{held}u",
        f"[{number()};1:3u",
        f"[27;{held};{rng.choice([13, 32, 52])}~",
        f"[1;{held}{rng.choice('ABCDFHPQRS')}",
        f"[{number()};{held}~",
        f"[{number()}{rng.choice('$^@')}",
        f"[{number()};{number()}R",
        f"[?{number()};{number()}{rng.choice(['c', '$y', 'u', 'n'])}",
        rng.choice(["[I", "[O", "[201~", "[200~\x1b[201~", "\x1b[A", "\x1bOS", "OE", "Ot"]),
        f"O{held}{rng.choice('PQRS')}",
        f"[<{button};{number()};{number()}{rng.choice('Mm')}",
        f"[<{number()};{far};{number()}M",
        f"[<{rng.choice(['', ';', '0;1', '0;;', '0;1;2;3'])}M",
        f"[{32 + button};{number()};{number()}M",
        f"[32;{number()};{far}M",
        f"]{body}\a",
        f"{rng.choice(']P_^X')}{body}\x1b\\",
        key if key not in "\x1b[]OPX^_" else "4",
    ]
    return b"\x1b" + rng.choice(kinds).encode()
