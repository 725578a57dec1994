"""The classes of what operations give. They may gain fields."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._record import Rect, Result, Table

if TYPE_CHECKING:
    from ._pattern import Pattern


@dataclass(frozen=True, kw_only=True, repr=False)
class Info(Result):
    """What `info` gives."""

    name: str | None
    rule: str
    generation: int
    population: int
    bounds: Rect | None
    author: str | None
    comments: list[str]


@dataclass(frozen=True, kw_only=True, repr=False)
class Match(Result):
    """Where `paste` would put a copy of the needle."""

    x: int
    y: int
    transform: str
    phase: int


@dataclass(frozen=True, kw_only=True, repr=False)
class Matches(Result):
    """What `find` gives. With `count=True` they are not listed."""

    total: int
    matches: Table[Match] | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Motion(Result):
    """What `speed` gives."""

    speed: str | None
    period: int | None
    dx: int | None
    dy: int | None
    kind: str
    starts_at: int | None
    moves_apart: bool
    searched_to: int | None
    proved: bool


@dataclass(frozen=True, kw_only=True, repr=False)
class Heading(Result):
    """How many spaceships go one way."""

    heading: str
    count: int


@dataclass(frozen=True, kw_only=True, repr=False)
class Tally(Result):
    """How many there are of one object."""

    apgcode: str
    name: str | None
    count: int
    headings: Table[Heading] | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Part(Result):
    """One sort of the independent parts of a pattern."""

    kind: str
    period: int | None
    speed: str | None
    apgcode: str | None
    name: str | None
    count: int
    gain: float | None
    emits: Table[Tally] | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Made(Result):
    """An object that a growing pattern makes."""

    apgcode: str
    name: str | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Analysis(Result):
    """What `identify` gives."""

    kind: str
    period: int | None
    dx: int | None
    dy: int | None
    speed: str | None
    mod: int | None
    heat: float | None
    volatility: float | None
    strict_volatility: float | None
    rotor: int | None
    stator: int | None
    min_population: int | None
    max_population: int | None
    bounds: Rect | None
    apgcode: str | None
    name: str | None
    min_rule: str | None
    max_rule: str | None
    isotropic_min_rule: str | None
    isotropic_max_rule: str | None
    gain: float | None
    emits: Table[Tally] | None
    rake: bool | None
    starts_at: int | None
    moves_apart: bool
    searched_to: int | None
    proved: bool
    growth: str | None
    trend: str | None
    parts: Table[Part] | None
    fires: Table[Tally] | None
    makes: Table[Made] | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Settlement(Result):
    """What `settle` gives."""

    lifespan: int | None
    population: int | None
    min_population: int | None
    max_population: int | None
    peak: int | None
    peak_at: int | None
    grows: bool
    searched_to: int | None
    proved: bool
    census: Table[Tally] | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Sample(Result):
    """The population at one generation."""

    generation: int
    population: int


@dataclass(frozen=True, kw_only=True, repr=False)
class Growth(Result):
    """What `growth` gives. The field `class` is a keyword here, and so is `class_`."""

    class_: str
    exponent: float | None
    proved: bool
    samples: Table[Sample]


@dataclass(frozen=True, kw_only=True, repr=False)
class Object(Result):
    """Something that is periodic when run alone, with its place."""

    apgcode: str
    name: str | None
    kind: str
    period: int
    x: int
    y: int
    width: int
    height: int
    heading: str | None
    lane: int | None
    timing: int | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Inventory(Result):
    """What `objects` gives."""

    objects: Table[Object]
    rest: int


@dataclass(frozen=True, kw_only=True, repr=False)
class Signal(Result):
    """What goes into a circuit, or comes out of it."""

    apgcode: str | None
    name: str | None
    delay: int
    x: int
    y: int
    width: int
    height: int
    heading: str | None
    lane: int | None
    timing: int | None
    transform: str | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Response(Result):
    """What `circuit` gives."""

    inputs: Table[Signal]
    outputs: Table[Signal]
    delay: int | None
    period: int
    repeat_time: int | None
    overclock: list[int]


@dataclass(frozen=True, kw_only=True, repr=False)
class Arrival(Result):
    """What `advance_until` gives."""

    generation: int | None
    searched_to: int | None
    pattern: "Pattern | None"


@dataclass(frozen=True, kw_only=True, repr=False)
class Differences(Result):
    """What `diff` gives."""

    differences: int
    added: int
    removed: int
    bounds: Rect | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Footprint(Result):
    """What `envelope` gives."""

    population: int
    bounds: Rect | None
    pattern: "Pattern"


@dataclass(frozen=True, kw_only=True, repr=False)
class BuiltIn(Result):
    """A pattern that `load` knows by name."""

    name: str
    title: str
    aliases: list[str]
    kind: str
    rule: str
    discoverer: str | None
    year: int | None
    description: str
    period: int | None
    dx: int | None
    dy: int | None
    speed: str | None
    apgcode: str | None
    gain: int | None
    lifespan: int | None
    final_population: int | None
    repeat_time: int | None


@dataclass(frozen=True, kw_only=True, repr=False)
class SoupRange(Result):
    """The soups from `start` up to, but not including, `end`."""

    start: int
    end: int


@dataclass(frozen=True, kw_only=True, repr=False)
class CensusEntry(Result):
    """How often a search met one object, and in which soups first."""

    apgcode: str
    name: str | None
    count: int
    rare: bool
    seeds: list[str]


@dataclass(frozen=True, kw_only=True, repr=False)
class Lifespan(Result):
    """A long-lived soup."""

    seed: str
    lifespan: int


@dataclass(frozen=True, kw_only=True, repr=False)
class Growing(Result):
    """How often a search met one sort of growth."""

    apgcode: str
    count: int
    seeds: list[str]


@dataclass(frozen=True, kw_only=True, repr=False)
class Listed(Result):
    """A pattern of a searched list, which the result names by a seed."""

    seed: str
    rle: str


@dataclass(frozen=True, kw_only=True, repr=False)
class SearchResult(Result):
    """What `search` and `merge` give."""

    seed: str
    rule: str
    symmetry: str
    max: int
    ranges: Table[SoupRange]
    soups: int
    objects: int
    census: Table[CensusEntry]
    longest: Table[Lifespan]
    unsettled_count: int
    unsettled: list[str]
    growing: Table[Growing]
    patterns: Table[Listed] | None
