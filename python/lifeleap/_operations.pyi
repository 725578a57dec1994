# Written by write_stubs.py.

from collections.abc import Iterator
from typing import Literal

from . import _native, results
from ._pattern import Pattern
from ._record import Cell, Drawing, Table
from ._types import Integer, Number, Path, Paths, Region, Source, Text

def load(
    pattern: Source,
    *,
    rule: Text | None = None,
    states: bool = False,
) -> Pattern:
    """Read a pattern, with its rule and its generation.

    A file that names no rule is B3/S23; RLE text and apgcodes keep the current rule.

    pattern: A file, a built-in name, RLE text, an apgcode or a board code
    rule: Run the pattern in this rule instead of its own
    states: Keep the marks of a History or Super rule, and not only the live cells
    """

def patterns(
    word: Text | None = None,
) -> Table[results.BuiltIn]:
    """List the built-in patterns, or search them.

    Wherever a PATTERN goes, its name may be written in any case, with or without spaces and
    hyphens.

    word: Part of a name, kind, period, speed, rule, discoverer, year or description
    """

def rules(
    min: Text,
    max: Text,
    *,
    sample: Integer | None = None,
    seed: Integer | None = None,
    isotropic: bool = False,
) -> Iterator[str]:
    """List the rules between a minimum and a maximum, or a sample of them.

    `identify` gives the two for a pattern. If both are totalistic, so are the rules between
    them.

    min: The conditions that every rule has
    max: The conditions that a rule may have
    sample: Only so many, in random order and none twice
    seed: Which sample; the same number gives the same rules [default: 0]
    isotropic: Include non-totalistic rules, even between two totalistic ones
    """

def soup(
    *,
    size: Text | None = None,
    density: Number | None = None,
    seed: Text | None = None,
    symmetry: Text | None = None,
) -> Pattern:
    """Make a reproducible random pattern, at generation 0.

    size: Width and height, or one number for a square [default: 16x16]
    density: The share of live cells, such as 0.35 or 35% [default: 0.5]
    seed: Any text. Without it, a new seed is made up and shown
    symmetry: One of Catagolue's symmetries, such as C2_1, D4_+1 or 8x32 [default: C1]
    """

def search(
    *,
    seed: Text | None = None,
    range: Text | None = None,
    rule: Text | None = None,
    max: Integer | None = None,
    symmetry: Text | None = None,
    patterns: Path | None = None,
    checkpoint: Path | None = None,
    haul: Path | None = None,
) -> results.SearchResult:
    """Take a census of many soups, on all cores.

    A search that is interrupted gives the totals for the start of its range.

    seed: Each soup's seed is this text and a number. Without it, one is made up
    range: The numbers, from the first up to but not including the last. B alone is 0..B
        [default: 0..10000]
    rule: Search in this rule instead of the universe's
    max: Report a soup that has not settled by this generation [default: 131072]
    symmetry: One of Catagolue's symmetries, such as C2_1 or D4_+1, or stdin for patterns
        from there [default: C1]
    patterns: Run all the RLEs and apgcodes in this file in place of soups, numbered from A
    checkpoint: Save the totals to this file as it goes, and go on from those that are in it
    haul: Also write the totals to this file, as a Catagolue haul
    """

def merge(
    files: Paths,
    *,
    haul: Path | None = None,
) -> results.SearchResult:
    """Add up the JSON results of searches over different ranges.

    files: Checkpoints, or files of JSON from `search` or `merge` with one result or more
    haul: Also write the total to this file, as a Catagolue haul
    """

class Operations(_native.Universe):
    __slots__ = ()

    def save(
        self,
        file: Path,
        *,
        region: Region | None = None,
        format: Text | None = None,
        size: Text | None = None,
        cell_size: Integer | None = None,
        grid: bool = False,
        theme: Literal["dark", "light"] | None = None,
        frames: Integer | None = None,
        step: Integer | None = None,
        delay: Number | None = None,
        core: bool = False,
    ) -> bytes | None:
        """Write the universe to a pattern file or a picture.

        RLE and macrocell keep the rule, position and generation. A name that ends in .gz is
        compressed. An old file is replaced only once the new one is whole.

        file: The file, whose extension chooses the format, or `-` to get the contents instead
        region: Only this rectangle, such as -50,-50,100,100
        format: The format, whatever the extension says
        size: Scale to fit this many pixels [default: 1600x1200, or 800x600 for a GIF]
        cell_size: Draw each cell this many pixels wide
        grid: Draw grid lines [default: if cells are 6 pixels or more]
        theme: The colours [default: dark]
        frames: GIF: how many frames [default: one period, or 120]
        step: GIF: generations from one frame to the next [default: 1]
        delay: GIF: how long each frame is shown [default: 0.05 to 0.25]
        core: Frame most of the cells, and leave out the few that are far away
        """

    def advance(
        self,
        generations: Integer | None = None,
    ) -> Pattern:
        """Advance by any number of generations.

        generations: How many; a negative number goes back, as far as the latest edit [default:
            1]
        """

    def at(
        self,
        generation: Integer,
    ) -> Pattern:
        """Go to a generation, forward or back.

        The way back ends at the latest load, edit or rule change.

        generation: Such as 1000, 1e6 or 3*2^20-1
        """

    def with_rule(
        self,
        rule: Text,
        *,
        states: bool = False,
    ) -> Pattern:
        """Set the rule, keeping the cells and the generation.

        rule: A rule in any notation, its name, or that of a rule file
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def with_board(
        self,
        size: Text | None = None,
        edges: Literal["edge", "wrap"] | None = None,
    ) -> Pattern:
        """Put the pattern on a board with edges.

        The board is centred on (0, 0), and cells outside it are dropped. It is the same thing
        as a rule's suffix: 96x72 with `wrap` is `:T96,72`.

        size: WIDTHxHEIGHT, where 0 is infinite; `infinite`; or a rule's suffix
        edges: What lies past the edges [default: edge]
        """

    def set(
        self,
        x: Integer,
        y: Integer,
        *,
        colour: Text | None = None,
        state: Integer | None = None,
    ) -> Pattern:
        """Bring one cell to life.

        x: The column; x grows to the right
        y: The row; y grows downward
        colour: The cell's colour; this turns colour mode on
        state: The cell's state, in a rule with more than two [default: 1]
        """

    def unset(
        self,
        x: Integer,
        y: Integer,
    ) -> Pattern:
        """Kill one cell.

        x: The column; x grows to the right
        y: The row; y grows downward
        """

    def paste(
        self,
        pattern: Source,
        x: Integer,
        y: Integer,
        *,
        transform: Text | None = None,
        phase: Integer | None = None,
        mode: Literal["or", "xor", "and", "copy"] | None = None,
        colour: Text | None = None,
        states: bool = False,
    ) -> Pattern:
        """Add a pattern, with its bounding box's top-left corner at X Y.

        The pattern is first advanced, in the current rule and on an open plane, then
        transformed.

        pattern: The pattern to add: any PATTERN
        x: The column; x grows to the right
        y: The row; y grows downward
        transform: Rotate or reflect it, as `transform` does
        phase: Advance it by this many generations
        mode: How it combines with the cells in its bounding box [default: or]
        colour: Give its cells this colour; this turns colour mode on
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def shift(
        self,
        dx: Integer,
        dy: Integer,
        *,
        region: Region | None = None,
    ) -> Pattern:
        """Move the whole pattern, or a region of it.

        dx: How far to the right
        dy: How far down
        region: Only the cells in this rectangle
        """

    def transform(
        self,
        symmetry: Text,
        *,
        region: Region | None = None,
    ) -> Pattern:
        """Rotate or reflect the whole pattern about the cell 0 0, or a region about its middle.

        symmetry: rot90 (clockwise), rot180, rot270, flip-x (negates x), flip-y, transpose or
            anti-transpose
        region: Only the cells in this rectangle
        """

    def crop(
        self,
        region: Region,
    ) -> Pattern:
        """Keep only a region.

        region: The rectangle to keep
        """

    def erase(
        self,
        region: Region,
    ) -> Pattern:
        """Clear a region.

        region: The rectangle to clear
        """

    def with_colour(
        self,
        mode: bool | None = None,
    ) -> Pattern:
        """Turn colour mode on or off.

        In colour mode a survivor keeps its colour, and a newborn gets the average of its live
        neighbours'. Cells start white. Colour never changes which cells live, but it cannot
        jump: every generation is computed until the pattern repeats.

        mode: Turning it off forgets the colours
        """

    def paint(
        self,
        colour: Text | None = None,
        *,
        to: Text | None = None,
        direction: Literal["right", "down", "diagonal"] | None = None,
        random: bool = False,
        seed: Text | None = None,
        region: Region | None = None,
    ) -> Pattern:
        """Colour the live cells: one colour, a gradient, or at random.

        This turns colour mode on.

        colour: Such as ff8800, 255,136,0 or orange
        to: Fade to this colour across the region, or across the pattern
        direction: Which way the gradient runs [default: right]
        random: Give each cell a bright colour of its own
        seed: For random colours: the same seed gives the same colour to the same place
        region: Only this rectangle, such as -50,-50,100,100
        """

    def count(
        self,
        *,
        region: Region | None = None,
        state: Integer | None = None,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> int:
        """Count the live cells.

        region: Only this rectangle, such as -50,-50,100,100
        state: Only the cells in this state, and not all but 0
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def info(
        self,
        *,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> results.Info:
        """Give the name, rule, generation, population, bounds and comments.

        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def cells(
        self,
        region: Region | None = None,
        *,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> list[Cell]:
        """List the live cells row by row as `x y`, with any states or colours.

        region: Only this rectangle, such as -50,-50,100,100
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def find(
        self,
        needle: Source,
        *,
        transform: Text | None = None,
        phase: Integer | None = None,
        embedded: bool = False,
        region: Region | None = None,
        count: bool = False,
        limit: Integer | None = None,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> results.Matches:
        """List an object's isolated copies, in any orientation and phase.

        needle: The object: any PATTERN
        transform: Only in this orientation, such as identity or rot90
        phase: Only as it is after this many generations
        embedded: Also where other cells touch it: wherever all its cells are alive
        region: Only the copies that lie wholly in this rectangle
        count: Give only how many there are
        limit: If there are more than this, count them instead [default: 100000]
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def speed(
        self,
        *,
        max: Integer | None = None,
        period: Integer | None = None,
        region: Region | None = None,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> results.Motion:
        """Measure the speed, such as `c/4 diagonal`.

        max: Look this many generations ahead, instead of for a fixed amount of work
        period: Check that this is the period, and the least, instead of searching
        region: Only this rectangle, such as -50,-50,100,100
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def identify(
        self,
        *,
        max: Integer | None = None,
        period: Integer | None = None,
        statistics: bool = False,
        region: Region | None = None,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> results.Analysis:
        """Say what the pattern is: kind, period, speed, heat, apgcode.

        max: Look this many generations ahead, instead of for a fixed amount of work
        period: Check that this is the period, and the least, instead of searching
        statistics: Look at every phase for heat, mod and the like, even in a giant
        region: Only this rectangle, such as -50,-50,100,100
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def settle(
        self,
        *,
        max: Integer | None = None,
        region: Region | None = None,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> results.Settlement:
        """Find the lifespan, and take a census of the ash.

        max: Look this many generations ahead, instead of for a fixed amount of work
        region: Only this rectangle, such as -50,-50,100,100
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def growth(
        self,
        *,
        max: Integer | None = None,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> results.Growth:
        """Say how fast the population grows, with exact samples.

        max: Look this many generations ahead, instead of for a fixed amount of work
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def objects(
        self,
        region: Region | None = None,
        *,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> results.Inventory:
        """List the still lifes, oscillators and spaceships, with their places.

        An object counts if it is periodic when run alone, even if it is about to be hit. A
        spaceship's heading, lane and timing stay the same for as long as it flies.

        region: Only this rectangle, such as -50,-50,100,100
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def circuit(
        self,
        *,
        input: Source | None = None,
        output: Source | None = None,
        region: Region | None = None,
        max: Integer | None = None,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> results.Response:
        """Run a signal through a reflector, conduit or converter: its outputs, delay and repeat
        time.

        The pattern is the circuit with its input. The repeat time is the least gap between two
        signals from which on every gap works.

        input: What goes in: any PATTERN [default: the spaceships, or else a Herschel]
        output: What comes out besides spaceships [default: an input that is no spaceship, or
            else a Herschel]
        region: Look for the input only in this rectangle
        max: Wait this many generations for it to recover [default: by its size]
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def advance_until(
        self,
        *,
        above: Integer | None = None,
        below: Integer | None = None,
        changes: Region | None = None,
        finds: Source | None = None,
        region: Region | None = None,
        max: Integer | None = None,
    ) -> results.Arrival:
        """Go to the first generation in which something happens.

        The present generation counts. Generations are skipped only where it is proved that
        nothing can happen in them. If it does not happen, nothing changes.

        above: The population is above N
        below: The population is below N
        changes: The cells in this rectangle differ from now
        finds: There is an isolated copy of this PATTERN, in any orientation and phase
        region: Count or search only this rectangle
        max: Look at most this many generations ahead
        """

    def rewind(
        self,
        generations: Integer,
        *,
        region: Region | None = None,
    ) -> Pattern:
        """Move every spaceship and oscillator back in time, as for a synthesis.

        Advancing by as much gives the same cells again. If two objects would have met, the
        error names them. The generation keeps its number.

        generations: By how many generations
        region: Only the objects in this rectangle
        """

    def replace(
        self,
        old: Source,
        new: Source,
        *,
        region: Region | None = None,
        transform: Text | None = None,
    ) -> Pattern:
        """Swap every isolated copy of one pattern for another, in its orientation and phase.

        The two are aligned as they are written, so leading blanks in one move it against the
        other.

        old: What to look for: any PATTERN
        new: What to put in its place: any PATTERN
        region: Only the copies that lie wholly in this rectangle
        transform: Only in this orientation, such as identity or rot90
        """

    def diff(
        self,
        other: Source,
        *,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> results.Differences:
        """Compare the cells with those of another pattern, each where it lies.

        other: What to compare with: any PATTERN
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def envelope(
        self,
        generations: Integer,
        *,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> results.Footprint:
        """Find the cells that are alive now, or at some time in the next N generations.

        generations: How many generations to look ahead
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def show(
        self,
        *,
        region: Region | None = None,
        size: Text | None = None,
        blocks: bool = False,
        core: bool = False,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> Drawing:
        """Draw the pattern in characters, zoomed out to fit.

        region: Only this rectangle, such as -50,-50,100,100
        size: At most this many characters [default: the terminal's size]
        blocks: Keep to half blocks, for a font that has no braille
        core: Frame most of the cells, and leave out the few that are far away
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """

    def plot(
        self,
        *,
        to: Integer | None = None,
        from_: Integer | None = None,
        log: bool = False,
        log_x: bool = False,
        log_y: bool = False,
        samples: Integer | None = None,
        output: Path | None = None,
        format: Literal["svg", "csv"] | None = None,
        theme: Literal["dark", "light"] | None = None,
        size: Text | None = None,
        at: Integer | None = None,
        rule: Text | None = None,
        states: bool = False,
    ) -> Drawing | None:
        """Draw population against generation, in characters or as SVG or CSV.

        to: The last generation [default: 1000 after the first]
        from_: The first generation [default: the present one]
        log: Make both axes logarithmic
        log_x: Make the generation axis logarithmic
        log_y: Make the population axis logarithmic
        samples: At most this many samples after the first [default: 2048, or 256 if
            logarithmic]
        output: Write a .svg or .csv file instead
        format: The format, whatever the extension says; with no file, it is the result
        theme: The colours of an SVG [default: dark]
        size: The size of a drawing in characters
        at: Take the pattern to this generation first
        rule: Run the pattern in this rule instead of its own
        states: Keep the marks of a History or Super rule, and not only the live cells
        """
