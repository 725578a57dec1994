"""Times the package, and python-lifelib if that is installed. Each job runs in a new process.

python benchmark.py [JOB]...
"""

import importlib.util
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

RUNS = 3
GLIDER = "bo$2bo$3o!"

Job = Callable[[], object]


class Lifeleap:
    """The few calls in which the two libraries differ."""

    turns = ("flip-x", "rot180")

    def __init__(self, rule: str = "b3s23") -> None:
        import lifeleap

        self.glider: Any = lifeleap.load(GLIDER, rule=rule)
        self.transforms = lifeleap.transforms

    def shape(self, pattern: Any) -> object:
        return frozenset(pattern.transform(turn).normalise() for turn in self.transforms)


class Lifelib:
    turns = ("flip_x", "rot180")

    def __init__(self, rule: str = "b3s23") -> None:
        import lifelib

        self.glider: Any = lifelib.load_rules(rule).lifetree().pattern(GLIDER)

    def shape(self, pattern: Any) -> object:
        return pattern.octodigest()


def first_answer(library: type[Lifeleap | Lifelib]) -> Job:
    """With the import. lifelib compiles a rule once, so each run takes another."""
    digits = "".join(str(count) for count in range(4, 9) if time.time_ns() >> count + 10 & 1)
    return lambda: library(f"b37s023{digits}").glider.advance(100).population


def collisions(library: type[Lifeleap | Lifelib]) -> Job:
    """Finds every collision of two gliders, and the population that it ends with."""
    life = library()

    def before_contact(a: Any, b: Any) -> Any:
        while (a | b).advance(1) == a.advance(1) | b.advance(1):
            a, b = a.advance(1), b.advance(1)
        return a | b

    def job() -> object:
        found: dict[object, int] = {}
        glider = life.glider
        for turned in (glider.advance(n).transform(turn) for turn in life.turns for n in range(4)):
            for other in (turned.shift(x, y) for x in (16, 17) for y in range(-16, 33)):
                if (glider | other).advance(100) != glider.advance(100) | other.advance(100):
                    pair = before_contact(glider, other)
                    if (shape := life.shape(pair)) not in found:
                        found[shape] = pair.advance(1024).population
        return f"{len(found)} collisions, {sum(found.values())} cells"

    return job


def small_calls(library: type[Lifeleap | Lifelib], rounds: int = 100_000) -> Job:
    """A shift, a union and a step in each round, on a pair that has not been seen before."""
    glider = library().glider

    def job() -> object:
        pairs = (glider | glider.shift(5 + n % 1000, 5 + n // 1000) for n in range(rounds))
        return sum(pair.advance(1).population for pair in pairs)

    return job


def ten_times_the_calls(library: type[Lifeleap | Lifelib]) -> Job:
    return small_calls(library, 1_000_000)


def array(_: type[Lifeleap]) -> Job:
    """4096 x 4096 random cells, in and out."""
    import numpy

    import lifeleap

    cells = numpy.random.default_rng(1).integers(2, size=(4096, 4096), dtype=numpy.uint8)
    return lambda: lifeleap.from_numpy(cells).to_numpy().shape


def in_threads(count: int) -> Callable[[type[Lifeleap]], Job]:
    """Eight soups, loaded by the main thread, in calls that use one core each."""

    def prepare(_: type[Lifeleap]) -> Job:
        import lifeleap

        lifeleap.configure(threads=1)
        soups = [lifeleap.soup(size=1024, seed=number) for number in range(8)]
        pool = ThreadPoolExecutor(count)
        return lambda: sum(pool.map(lambda soup: soup.advance(2**14).population, soups))

    return prepare


def ctrl_c(_: type[Lifeleap]) -> Job:
    """The longest wait for KeyboardInterrupt, at ten moments in a jump."""
    import lifeleap

    chaos = lifeleap.soup(seed=1).with_rule("B34/S234")
    signal.signal(signal.SIGALRM, signal.default_int_handler)

    def wait(moment: float) -> float:
        pressed = time.perf_counter() + moment
        signal.setitimer(signal.ITIMER_REAL, moment)
        try:
            chaos.advance(10**9)
        except KeyboardInterrupt:
            return time.perf_counter() - pressed
        raise AssertionError("the jump has no end")

    return lambda: f"at most {max(wait(0.003 * 2**power) for power in range(10)):.3f} s"


BOTH = [first_answer, collisions, small_calls, ten_times_the_calls]
JOBS: dict[str, Callable[[Any], Job]] = {job.__name__: job for job in [*BOTH, array, ctrl_c]}
JOBS |= {"one_thread": in_threads(1), "two_threads": in_threads(2)}


def run_here(name: str, library: str) -> None:
    job = JOBS[name](globals()[library])
    started = time.perf_counter()
    answer = job()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"\n{time.perf_counter() - started:.3f} s, {megabytes} MB: {answer}")


def best_run(name: str, library: str) -> str:
    command = [sys.executable, "-I", __file__, "--here", name, library]
    count = 1 if (name, library) == ("first_answer", "Lifelib") else RUNS
    runs = (
        subprocess.run(command, capture_output=True, text=True, check=True) for _ in range(count)
    )
    return min(
        (run.stdout.splitlines()[-1] for run in runs), key=lambda line: float(line.split()[0])
    )


def main() -> None:
    if sys.argv[1:2] == ["--here"]:
        return run_here(*sys.argv[2:])
    for name in sys.argv[1:] or JOBS:
        has_peer = JOBS[name] in BOTH and importlib.util.find_spec("lifelib")
        for library in ["Lifeleap", "Lifelib"] if has_peer else ["Lifeleap"]:
            print(f"{name:20} {library.lower():9} {best_run(name, library)}", flush=True)


if __name__ == "__main__":
    main()
