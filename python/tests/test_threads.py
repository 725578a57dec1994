"""Threads, Ctrl-C and other processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import lifeleap as life

needs_unix = pytest.mark.skipif(os.name != "posix", reason="it sends signals or forks")

# It fills the plane with chaos, so none of these would ever end.
ENDLESS = {
    "advance": "chaos.advance(10**9)",
    "after a quick one": "chaos.advance().advance(10**9)",
    "identify": "chaos.identify(max=10**9)",
    "search": "life.search(seed='a', range=range(10**12))",
    "rules": "max(life.rules('B/S', 'B12345678/S012345678', isotropic=True, sample=2**32))",
}


@needs_unix
@pytest.mark.parametrize("call", ENDLESS.values(), ids=ENDLESS)
def test_ctrl_c_stops_a_call_and_leaves_the_patterns_usable(call):
    # The timer runs only if the call releases the GIL, or looks for signals itself.
    code = f"""
import signal, lifeleap as life
chaos = life.soup(seed="a").with_rule("B34/S234")
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.3)
try:
    {call}
except KeyboardInterrupt:
    print(chaos.advance(3).generation)
"""
    outcome = subprocess.run([sys.executable, "-I", "-c", code], capture_output=True, timeout=60)
    assert outcome.stdout.split() == [b"3"], outcome.stderr


@needs_unix
def test_ctrl_c_leaves_a_read_that_blocks(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        life.load(tmp_path / "pipe")
    signal.signal(signal.SIGINT, earlier)
    assert life.load("glider").population == 5
    (tmp_path / "pipe").write_bytes(b"")


@needs_unix
def test_a_call_waits_neither_for_the_gil_nor_for_another_threads_call(tmp_path):
    glider = life.load("glider")
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor(1) as pool:
        pasted = pool.submit(glider.paste, tmp_path / "pipe", 9, 9)
        # This returns once the other call is reading, in the glider's own memory.
        with open(tmp_path / "pipe", "w") as pipe:
            pipe.write(glider.advance(4).text())
        assert pasted.result().population == 10


def lifespan(pattern):
    return (pattern.advance(1000) | pattern - pattern).settle().lifespan


SOUPS = [life.soup(seed=f"soup {number}") for number in range(8)]


def test_threads_that_share_patterns_get_the_same_answers():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lifespan, SOUPS * 3)) == list(map(lifespan, SOUPS * 3))


def census(start):
    return life.search(seed="a", range=range(start, start + 300)), SOUPS[0].advance(2**20)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", [pytest.param("fork", marks=needs_unix), "spawn"])
def test_other_processes_work_after_this_one_has_started_threads(method):
    life.configure(threads=2)
    try:
        expected = [census(0), census(300)]
        with multiprocessing.get_context(method).Pool(2) as pool:
            assert pool.map_async(census, [0, 300]).get(120) == expected
            with pytest.raises(life.InvalidError, match="hint"):
                pool.apply_async(life.load, ["glidr"]).get(120)
    finally:
        life.configure()
