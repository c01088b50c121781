"""The ways to add a cost matrix to the study."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from misheard.core.cost_matrix import CostMatrix
from misheard.core.costs import costing
from misheard.core.costs.lexicon import lexical_costs
from misheard.core.costs.weights import Weights
from misheard.core.formats.cost_files import costs_in, read_costs_with_notes
from misheard.core.formats.word_files import read_frequencies, read_weights, read_word_list
from misheard.core.labels import Labels
from misheard.gui.document import Document
from misheard.gui.widgets.acts import Act, window_of
from misheard.gui.widgets.sources import opened, pasted

type Made = tuple[CostMatrix, list[str]]

UNIFORM = "Every error costs 1"
OPEN = "Open a table of costs…"


class CostMaker:
    """New costs get the labels of the selected matrices."""

    def __init__(self, panel: QWidget, document: Document) -> None:
        self._panel = panel
        self._document = document

    def ways(self) -> dict[str, Act]:
        return {
            UNIFORM: self._uniform,
            "Rare stimuli cost more (−ln P in this matrix)": self._from_rarity,
            "From a table of weights, such as keywords…": partial(self._weighted, read_weights),
            "From word frequencies in a text (−ln P)…": partial(self._weighted, read_frequencies),
            "From a word list with pronunciations…": self._from_word_list,
            OPEN: partial(self._from_file, "Open a table of costs", read_costs_with_notes),
            "Paste a table of costs": self._paste,
        }

    def _uniform(self) -> None:
        self._add("My costs", (costing.uniform_costs(*self._sides()), []))

    def _from_rarity(self) -> None:
        matrix = self._document.study[self._document.selection[0]]
        weights = costing.stimulus_frequencies(matrix)
        self._add("Information", costing.weighted_costs(*self._sides(), weights))

    def _weighted(self, read: Callable[[Path], Weights]) -> None:
        sides = self._sides()
        self._from_file("Open weights", lambda path: costing.weighted_costs(*sides, read(path)))

    def _from_word_list(self) -> None:
        sides = self._sides()
        title = "Open a list of words, pronunciations and frequencies"
        self._from_file(title, lambda path: lexical_costs(*sides, read_word_list(path)))

    def _paste(self) -> None:
        self._add("Pasted costs", costs_in(pasted(), ""))

    def _from_file(self, title: str, make: Callable[[Path], Made]) -> None:
        self._add(*opened(self._panel, title, lambda path: (path.stem, make(path))))

    def _sides(self) -> tuple[Labels, Labels]:
        return costing.sides_of(self._document.study.named(self._document.selection))

    def _add(self, name: str, made: Made) -> None:
        costs, notes = made
        if self._document.add("Add costs", replace(costs, name=costs.name or name)) and notes:
            window_of(self._panel).toast.say(" ".join(notes))
