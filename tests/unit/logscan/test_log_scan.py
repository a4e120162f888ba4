import gzip
import io
import time
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.npuops.ascend.plugins.module_utils.logscan import reading
from ansible_collections.npuops.ascend.plugins.module_utils.logscan import scan as scanner
from ansible_collections.npuops.ascend.plugins.module_utils.logscan.scan import ENDS, scan


def record(level, text):
    return f"[{level}] HCCL(7,python):2025-01-01-00:00:00.000.000 [a.cc:1]7 {text}"


DULL, ERROR = record("INFO", "task 12 sent"), record("ERROR", "task 12 broke")


def scanned(lines, kind="plog", keywords=()):
    kept, unread = scan(io.BytesIO("\n".join(lines).encode()), kind, {kind: keywords})
    assert unread is None
    return dict(kept)


def in_small_blocks(size):
    return mock.patch.object(reading, "BLOCK", size)


@pytest.mark.parametrize(
    "text",
    [
        "SetupAgent rankNum[8], rank[1]",
        "Entry-HcclCommInitRootInfo:ranks[8], rank[1]",
        "[LocalRank Key Info]userRank[1]",
        "HCCL_EXEC_TIMEOUT set by default to [1836]s",
        "ExecTimeOut is set to timeOut[120]",
        "attr init success",
        "HcclCommResume:success",
        "rank [a/1]: rank [b/2] status[LOST] by rank [c/3]",
        "report timeout! streamId=3",
        "TLS SWITCH (1)",
        "comm destroy complete",
        "Mem stats (Bytes)",
        "DEV_MEM dev0 mem stats(Bytes)",
        "a keyword",
        "code 507014",
    ],
)
def test_a_tagged_log_keeps_what_matters_and_its_ends(text):
    lines = [DULL, DULL, record("INFO", text), record("INFO", "code 507015"), DULL, "no time"]
    assert scanned(lines, keywords=["a keyword", "507014"]) == {1: DULL, 3: lines[2], 5: DULL}


@given(st.lists(st.sampled_from([DULL, ERROR, "  more", "", "123"]), max_size=40), st.integers(100, 400))
def test_errors_keep_their_continuations_wherever_a_block_ends(middle, block):
    lines, expected, is_error = [DULL, *middle, DULL], {}, False
    for number, line in enumerate(lines, 1):
        is_error = line == ERROR or (is_error and line != DULL)
        if is_error or number in (1, len(lines)):
            expected[number] = line
    with in_small_blocks(block):
        assert scanned(lines) == expected


@given(st.lists(st.sampled_from(["quiet", "", "42"] * 9 + ["a fault"]), max_size=150), st.integers(20, 400))
def test_context_keeps_true_numbers_wherever_a_block_ends(middle, block):
    lines = ["first", *middle, "last"]
    with in_small_blocks(block), mock.patch.object(scanner, "WHOLE_UNTAGGED", 0):
        kept = scanned(lines, "messages", ["a fault"])
    assert all(lines[number - 1] == text for number, text in kept.items())
    near = {at + step for at, line in enumerate(lines, 1) if line == "a fault" for step in range(-3, 4)}
    assert {1, len(lines), *(at for at in near if 0 < at <= len(lines))} <= set(kept)


@given(st.binary(max_size=300), st.sampled_from(["plog", "stdout", "messages", "rank_table"]))
def test_any_bytes_give_clean_lines_in_order(data, kind):
    kept, _ = scan(io.BytesIO(data), kind, {})
    assert [number for number, _ in kept] == sorted(number for number, _ in kept)
    assert not any(character < " " and character != "\t" for _, text in kept for character in text)


def test_a_storm_keeps_its_ends_and_whatever_is_new():
    storm = [record("ERROR", f"task {number} broke") for number in range(2 * ENDS)]
    middle = [record("ERROR", "something else"), record("INFO", "attr init success")]
    kept = scanned([*storm, *middle, *storm, "the end", DULL])
    assert list(kept.values()) == [*storm[:ENDS], *middle, *storm[-ENDS:], "the end", DULL]


def test_new_messages_beyond_the_limit_are_owned_up_to(monkeypatch):
    monkeypatch.setattr(scanner, "_KEPT_BYTES", 1000)
    data = "\n".join(record("ERROR", "x" * size) for size in range(50)).encode()
    assert scan(io.BytesIO(data), "plog", {})[1] == "too_much_output"


def test_a_large_console_log_keeps_a_whole_traceback_from_its_middle():
    steps = ["step 1 of the training run went as well as the one before it"] * 40_000
    trace = [
        "Traceback (most recent call last):",
        *['  File "a.py", line 1, in f', "    f()"] * 100,
        "KeyboardInterrupt",
    ]
    kept = scanned([*steps, *trace, *steps, "EZ1001: bad shape", *steps], "stdout")
    assert [kept[len(steps) + at] for at in range(1, len(trace) + 1)] == trace
    assert kept[2 * len(steps) + len(trace) + 1] == "EZ1001: bad shape"
    assert len(kept) < 1500


def test_an_error_at_the_end_of_an_endless_progress_bar_is_kept():
    kept = scanned(["start", "50% done\r" * 600_000 + "RuntimeError: late", "end"], "stdout")
    assert kept[2].endswith("RuntimeError: late")
    assert len(kept[2]) < 5000
    assert kept[3] == "end"


def test_stray_bytes_colours_gbk_and_two_records_on_a_line():
    data = b"\0\0\x1b[31m" + ERROR.encode() + b"\x1b[0m \xffrank\r\n" + (DULL + ERROR + "失败").encode("gbk")
    assert scan(io.BytesIO(data), "plog", {}) == ([(1, ERROR + " \ufffdrank"), (2, DULL), (2, ERROR + "失败")], None)


def test_utf16_reads_like_utf8():
    assert scan(io.BytesIO("a\r\nb\r\n".encode("utf-16")), "stdout", {}) == ([(1, "a"), (2, "b")], None)


def test_what_precedes_damage_is_kept():
    packed = gzip.compress("\n".join([ERROR, *[DULL] * 1000]).encode())
    kept, unread = scan(gzip.open(io.BytesIO(packed[:-20])), "plog", {})  # noqa: SIM115
    assert (kept[0], unread) == ((1, ERROR), "damaged")


def test_a_passed_deadline_is_owned_up_to():
    assert scan(io.BytesIO(ERROR.encode()), "plog", {}, time.monotonic() - 1) == ([], "device_time_limit")
