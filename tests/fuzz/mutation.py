"""Makes new inputs by damaging good ones."""

MAX_BYTES = 20_000
VALUES = [
    *(None, True, False, 0, 1, -1, 2**31, 2**53, 2**63 - 1, -(2**63), 2**64 - 1),
    *(0.5, 1e308, float("inf"), float("nan"), b"", b"\xff", [], {}, [[]], [None], {"": {}}),
    *("", " ", "\0", "a\0b", "%", "'", "\u202e", "\u200d", "é" * 90, "x" * 1999, "0", "-1"),
]


def mutate(random, corpus, tokens=()):
    """One of the corpus with a few edits. `tokens` are byte strings that mean something in it."""
    data = bytearray(random.choice(corpus))
    for _ in range(random.choice([1, 1, 2, 3, 8])):
        at = random.randint(0, len(data))
        end = at + random.choice([0, 1, 1, 2, 4, random.randint(0, 60)])
        match random.randrange(7):
            case 0 if at < len(data):
                data[at] ^= 1 << random.randrange(8)
            case 1:
                data[at:end] = random.randbytes(random.randrange(4))
            case 2:
                del data[at : random.choice([end, end, None])]
            case 3:
                data[at:at] = data[at:end] * random.choice([1, 2, 40, 1200])
            case 4:
                other = random.choice(corpus)
                data[at:end] = other[random.randint(0, len(other)) :][: random.randrange(80)]
            case _:
                data[at:end] = random.choice([*tokens, b"\0", b"\xff", b"\x7f", b"\x80"])
    return bytes(data[:MAX_BYTES])


def mutate_value(random, value):
    """Plain data, with one part of it changed or left out."""
    if not (isinstance(value, dict | list) and value) or random.random() < 0.05:
        return random.choice(VALUES)
    value = value.copy()
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if random.random() < 0.15:
        del value[key]
    else:
        value[key] = mutate_value(random, value[key])
    return value


def cut(random, data):
    """As packets."""
    places = sorted(random.randint(0, len(data)) for _ in range(random.randrange(6)))
    return [data[start:end] for start, end in zip([0, *places], [*places, None], strict=True)]
