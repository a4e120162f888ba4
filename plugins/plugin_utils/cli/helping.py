"""Help on the commands."""

from __future__ import annotations

from ..common.tables import load_table
from .arguments import FLAGS, parser_of
from .wording import say, show, show_pairs


def version() -> str:
    from importlib import metadata

    try:
        return metadata.version("npuops")
    except metadata.PackageNotFoundError:
        return "(not installed)"


def call_of(name: str) -> str:
    from .commands import COMMANDS

    return f"{name} {COMMANDS[name].value}".strip() if name in COMMANDS else name


def overview(language: str) -> None:
    from .commands import COMMANDS

    vendor = [name for name in COMMANDS if "_" in name and name != "set_output"]
    groups = {"tasks": list(FLAGS), "vendor": vendor, "console": [name for name in COMMANDS if name not in vendor]}
    show(say(language, "help", "purpose"))
    for title, names in groups.items():
        show("\n" + say(language, "help", title))
        pairs = [(call_of(name), say(language, "commands", name)) for name in names]
        show_pairs(pairs, max(len(call) for call, _ in pairs) + 4)
    show("\n" + say(language, "help", "closing"))


def detail(name: str, language: str) -> None:
    if name in FLAGS:
        print(parser_of(name, language).format_help(), end="")
        return
    show(f"{say(language, 'help', 'usage')}{call_of(name)}\n{say(language, 'commands', name)}")
    if name in load_table(__file__, "wording.yml")["details"]:
        show("\n" + say(language, "details", name))
