"""Every relative link in the manual leads to a file, and every anchor to a heading."""

import re
from collections import Counter
from urllib.parse import unquote

import pytest

from support import ROOT

MANUAL = sorted((ROOT / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text("utf-8"))


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [unquote(target) for target in targets if not re.match("[a-z]+:", target)]


def anchors(page):
    """As GitHub makes them: without punctuation, and numbered where a heading repeats."""
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    names = Counter(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)
    return {f"{name}-{number}" if number else name for name, count in names.items() for number in range(count)}


def broken_links(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *MANUAL], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b.c`\n```\n# code\n```\n[1](#a-bc) [2](page.md#code) [`3`](gone.md)\n")
    assert list(broken_links(page)) == ["page.md#code", "gone.md"]


def test_the_index_lists_every_page():
    assert {page.name for page in MANUAL} - set(links(ROOT / "docs" / "README.md")) == {"README.md"}
