"""What kind of thing each cell of a sheet holds."""

from functools import lru_cache
from itertools import pairwise

from misheard.core.formats.sheet import Area, Grid
from misheard.core.numbers import is_cell_mark, is_printed_number

# A row's kinds of cell are kept as a string, so that rows can be searched and counted quickly.
EMPTY, NUMBER, MARK, TEXT, TAKEN = " nmtx"


class Cells:
    """A grid with the kind of each cell. Those that a table has taken are of no other kind."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.kinds = ["".join(map(kind_of, row)) for row in grid]
        self.width = len(grid[0]) if grid else 0

    def take(self, area: Area) -> None:
        left, right = area.columns.start, area.columns.stop
        for row in area.rows:
            kinds = self.kinds[row]
            self.kinds[row] = kinds[:left] + TAKEN * (right - left) + kinds[right:]

    def column(self, column: int, rows: list[int]) -> list[str]:
        return [self.grid[row][column] for row in rows]

    def count(self, column: int, rows: list[int], kinds: str) -> int:
        return sum(self.kinds[row][column] in kinds for row in rows[:100])

    def is_text(self, column: int, rows: list[int]) -> bool:
        return self.count(column, rows, TEXT) > self.count(column, rows, NUMBER)


@lru_cache(maxsize=100_000)
def kind_of(cell: str) -> str:
    if not cell:
        return EMPTY
    return NUMBER if is_printed_number(cell) else MARK if is_cell_mark(cell) else TEXT


def mostly_among(keys: set[str], others: set[str]) -> bool:
    return len(keys & others) >= max(min(len(keys), len(others)) / 2, 1)


def rises(cells: list[str]) -> bool:
    try:
        steps = [float(cell.replace("−", "-")) for cell in cells]
    except ValueError:
        return False
    return all(step < after for step, after in pairwise(steps))
