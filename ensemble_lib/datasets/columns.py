"""What each column holds: numbers, dates or text. Where that is unclear, it asks."""

import unicodedata
from collections import Counter
from functools import cached_property
from itertools import filterfalse
from typing import NoReturn

import numpy as np
import pandas as pd

from ensemble_lib.core.types import Array
from ensemble_lib.datasets import spellings
from ensemble_lib.datasets.spellings import NUMBERS, PLAIN, TO_PLAIN, is_missing

MOST_LABELS = 50


class Column:
    """One column's cells. Each distinct cell is examined once."""

    def __init__(self, name: str, cells: Array, row_numbers: list[int]) -> None:
        self.name, self.row_numbers = name, row_numbers
        self.codes, distinct = pd.factorize(cells)
        self.distinct: list[str] = distinct.tolist()
        self.odd = list(filterfalse(PLAIN.fullmatch, self.distinct))
        self.missing = set(filter(is_missing, self.odd))
        self.known = self.distinct
        if self.missing:
            self.known = [cell for cell in self.known if cell not in self.missing]
            self.odd = [cell for cell in self.odd if cell not in self.missing]

    @cached_property
    def counts(self) -> dict[str, int]:
        return dict(zip(self.distinct, np.bincount(self.codes).tolist(), strict=True))

    def refuse(self, cell: str, problem: str) -> NoReturn:
        row = self.row_numbers[int((self.codes == self.distinct.index(cell)).argmax())]
        raise ValueError(f"Row {row}, column {self.name!r}: {cell[:60]!r} {problem}")

    def _mostly_not(self, others: list[str]) -> bool:
        """Whether at least half of the known cells, or of the distinct ones, are not `others`."""
        n_known = len(self.codes) - sum(self.counts[cell] for cell in self.missing)
        few_cells = 2 * sum(self.counts[cell] for cell in others) <= n_known
        return bool(self.known) and (few_cells or 2 * len(others) < len(self.known))

    def decimal_marks(self) -> set[str]:
        """The decimal marks with which every cell is a number; none for text or dates."""
        words = [cell for cell in self.odd if not spellings.is_number(cell)]
        if not self._mostly_not([w for w in words if not spellings.SPREADSHEET_ERROR.fullmatch(w)]):
            return set()
        if words:
            self.refuse(
                words[0],
                "is not a number, but the column holds numbers. Correct or empty the "
                "cell, delete a "
                f"totals or units row, or pass text=[{self.name!r}] if these are labels.",
            )
        misfit = {
            ",": next((cell for cell in self.known if not NUMBERS[","].fullmatch(cell)), None)
        }
        misfit["."] = next((cell for cell in self.odd if not NUMBERS["."].fullmatch(cell)), None)
        if misfit["."] and misfit[","]:
            self.refuse(
                misfit["."],
                f"has a decimal comma, but {misfit[',']!r} has a point. Use one of them.",
            )
        return {mark for mark, cell in misfit.items() if cell is None}

    def as_numbers(self, marks: set[str], usual: set[str], separator: str | None) -> Array:
        """`usual` holds the decimal marks that the user, or other columns, make certain."""
        mark = next(iter(marks))
        unclear = (
            [cell for cell in self.known if "," in cell or "." in cell] if len(marks) == 2 else []
        )
        if unclear and len(usual) == 1:
            mark = next(iter(usual))
        elif unclear:
            # 1.234 is a decimal unless the file looks as if it came from a land of decimal commas.
            suspect = separator == ";" or (separator == "\t" and len(unclear) < len(self.known))
            if "," in unclear[0] or suspect:
                self.refuse(
                    unclear[0],
                    "has a decimal or a thousands mark. Say which, with decimal='.' "
                    "or decimal=','.",
                )
            mark = "."
        plain = (
            self.known
            if mark == "." and not self.odd
            else [c.translate(TO_PLAIN[mark]) for c in self.known]
        )
        values = np.array(plain, dtype=float)
        if np.isinf(values).any():
            self.refuse(self.known[int(np.isinf(values).argmax())], "is too large a number.")
        if not self.missing and (values == values.round()).all() and np.abs(values).max() < 2.0**63:
            exact = all(cell.lstrip("+-").isdecimal() for cell in plain)
            return np.array(list(map(int, plain)) if exact else values, dtype=np.int64)[self.codes]
        return self._spread(pd.Series(values)).to_numpy()

    def _spread(self, known_values: pd.Series) -> pd.Series:
        """From one value for each known distinct cell to one for each row."""
        if not self.missing:
            return known_values.take(self.codes).reset_index(drop=True)
        is_known = np.array([cell not in self.missing for cell in self.distinct])
        positions = np.where(is_known, np.cumsum(is_known) - 1, -1)
        return known_values.reindex(positions[self.codes]).reset_index(drop=True)

    def as_dates(self, dayfirst: bool | None) -> pd.Series | None:
        words = [cell for cell in self.known if not spellings.DATE.fullmatch(cell)]
        if not self._mostly_not(words):
            return None
        if words:
            self.refuse(
                words[0],
                "is not a date, but the column holds dates. Correct it, or pass "
                f"text=[{self.name!r}].",
            )
        cells = pd.Series(self.known, dtype=object)
        orders = (
            [False]
            if cells.str.match(r"\d{4}").all()
            else [False, True]
            if dayfirst is None
            else [dayfirst]
        )
        readings = [_read_dates(cells, order) for order in orders]
        readings.sort(key=lambda dates: dates.isna().sum())
        if readings[0].isna().any():
            self.refuse(
                self.known[readings[0].isna().argmax()],
                f"is not a date like the others. Correct it, or pass text=[{self.name!r}].",
            )
        if readings[-1].notna().all() and (differs := readings[0] != readings[-1]).any():
            self.refuse(
                self.known[differs.argmax()],
                "may start with the day or the month. Pass dayfirst=True or False.",
            )
        return self._spread(readings[0])

    def as_text(self) -> pd.Series:
        labels = [
            None if cell in ("", "?") else unicodedata.normalize("NFC", cell)
            for cell in self.distinct
        ]
        return pd.Series(np.array(labels, dtype=object)[self.codes])

    def as_labels(self) -> pd.Series:
        """Text, unless it looks like numbers with a unit or like labels typed in two ways."""
        if self.known and {cell.lower() for cell in self.distinct} <= {"true", "false"}:
            return pd.Series(
                np.array([cell.lower() == "true" for cell in self.distinct])[self.codes]
            )
        units = {
            cell: match.groups()
            for cell in self.known
            if (match := spellings.WITH_UNIT.fullmatch(cell))
        }
        commonest = [
            unit for unit, _ in Counter(u for u in units.values() if any(u)).most_common(1)
        ]
        marked = {
            cell for cell, unit in units.items() if unit in commonest and unit[1] not in ("th", "s")
        }
        if len(marked) > 1 and self._mostly_not(
            [c for c in self.known if c not in marked and not spellings.is_number(c)]
        ):
            self.refuse(
                next(cell for cell in self.known if cell in marked),
                "is a number with a unit. Move the unit into the column's name, or "
                f"pass text=[{self.name!r}].",
            )
        seen: dict[str, str] = {}
        for cell in self.known if len(self.known) <= max(MOST_LABELS, len(self.codes) // 2) else []:
            twin = seen.setdefault(
                " ".join(unicodedata.normalize("NFKC", cell).casefold().split()), cell
            )
            if twin != cell:
                self.refuse(
                    cell,
                    f"differs from {twin!r} only in case or spacing. Spell them alike, or pass "
                    f"text=[{self.name!r}] if they really differ.",
                )
        return self.as_text()


def _read_dates(cells: pd.Series, dayfirst: bool) -> pd.Series:
    """Dates in UTC, or NaT where a cell does not fit this order of day and month."""
    first, second = ("2", "1") if dayfirst else ("1", "2")
    century = cells.str.replace(
        r"^(\d\d?[-/.]\d\d?[-/.])(\d\d)\b",
        lambda m: f"{m[1]}{19 if m[2] > '68' else 20}{m[2]}",
        regex=True,
    )
    year_first = century.str.replace(
        r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})", rf"\3-\{first}-\{second}", regex=True
    )
    dates = pd.to_datetime(year_first, format="mixed", yearfirst=True, errors="coerce", utc=True)
    # pandas would quietly swap an impossible month with the day.
    month = pd.to_numeric(year_first.str.extract(r"^\d{4}[-/.](\d\d?)")[0])
    return dates.dt.tz_localize(None).dt.as_unit("us").mask(month > 12)
