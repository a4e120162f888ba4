"""Changes that know text and JSON, which libFuzzer's changes of single bytes seldom find."""

import json
import re

_NUMBERS = [
    b"0",
    b"-1",
    b"99",
    b"65536",
    b"9" * 12,
    b"9" * 30,
    b"9" * 400,
    b"1e999",
    b"nan",
    b"inf",
    b"0x",
    b"",
    b"1.2.3",
]
_NUMBERS += [text.encode() for text in ("²", "１", "0-999999999", "NA")]
_VALUES = [None, True, -1, 0, 1e18, 10**400, float("nan"), float("inf"), "", "x", "\ud800", [], [[]], {}, {"a": 1}]
_RUNS = [b" ", b"1", b"a", b"-", b"=", b"[", b"(", b":", b"a ", b"1.", b"1,", b"/a", b"\n", b"|", b"<", b'"', b"\x1b]"]


def mutate(data, random):
    return random.choice([_value if data.startswith(b"{") else _number, _number, _line, _word])(data, random)


def inflate(data, random, size):
    """Repeat one piece to `size` bytes: code that takes more than linear time then takes seconds."""
    lines = data.splitlines(keepends=True) or [b"\n"]
    at = random.randrange(len(lines))
    line, way = lines[at], random.randrange(4)
    if way < 2:
        block = b"".join(lines[at : at + random.choice([1, 1, 3, 12])])
        turns = range(size // len(block))
        lines[at] = b"".join(re.sub(rb"\d+", b"%d" % turn, block, count=way * 3 or -1) for turn in turns)
        return b"".join(lines)
    cut = random.randrange(len(line))
    run = random.choice([random.choice(_RUNS), line[cut : cut + random.randint(1, 30)]])
    # Parsers pass over a line of more than 4,096 characters, so many lines just under that cost them most.
    length = size if way == 2 else 3500
    lines[at] = (line[:cut] + run * (length // len(run)) + random.choice([line[cut:], b"!\n"])) * min(size // length, 8)
    return b"".join(lines)


def _replace(pattern, data, random, choices):
    found = list(re.finditer(pattern, data))
    if not found:
        return data
    match = random.choice(found)
    return data[: match.start()] + random.choice(choices) + data[match.end() :]


def _number(data, random):
    return _replace(rb"\d+(?:\.\d+)?" if random.random() < 0.5 else rb"\d+", data, random, _NUMBERS)


def _word(data, random):
    return _replace(rb"[^\s,:|]+", data, random, [b"", random.choice(data.split() or [b"x"])])


def _line(data, random):
    lines = data.splitlines(keepends=True) or [b""]
    at = random.randrange(len(lines))
    lines[at : at + random.choice([1, 1, 4])] = random.choice([[], [lines[at]] * 2, [random.choice(lines)]])
    return b"".join(lines)


def _value(data, random):
    try:
        documents = [json.loads(line) for line in (data.splitlines() if b"}\n{" in data else [data])]
    except (ValueError, RecursionError):
        return data
    parent, key = random.choice(list(_places(documents)))
    if isinstance(parent, dict) and random.random() < 0.15:
        del parent[key]
    else:
        parent[key] = random.choice(_VALUES)
    return "".join(json.dumps(document) + "\n" for document in documents).encode()


def _places(parent):
    for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
        yield parent, key
        if isinstance(value, (dict, list)):
            yield from _places(value)
