"""The controls that say what the Study panel shows. The study keeps their state."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from misheard.core.analysis.choices import DEFAULT_MEASURES, feature_set_key, settled_options
from misheard.core.factors import level_key
from misheard.core.feature_set import FeatureSet
from misheard.core.figure import Option
from misheard.core.measures.catalogue import quantities
from misheard.core.measures.registry import MEASURES, Definition
from misheard.core.phonetics.features import built_in_name
from misheard.core.pools import listener_factor
from misheard.core.text import compact, counted, listed
from misheard.gui.document import Document
from misheard.gui.widgets.acts import Entries, Tick, menu_button
from misheard.gui.widgets.controls import STRETCH, Choice, row
from misheard.gui.widgets.scope import choose

_WIDEST_CHOICE = 150


class Choices(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.options: Mapping[str, Option] = {}
        self.measures = menu_button("Measures", self._measure_entries, "Which numbers to show")
        self.filter = menu_button("Filter", self._filter_entries, "Leave some levels out")
        self.across = Choice("Factor of the conditions")
        self.split = Choice("Second factor, kept apart")
        self.unit = Choice("Factor of the listeners or speakers")
        self.unit.setToolTip("Tests, and the intervals of pools, take these as the sample.")
        self.observed = QCheckBox("Observed values")
        self.observed.setToolTip(
            "The paper's plain values and tests, for reproducing published results."
        )
        for choice in (self.across, self.split, self.unit):
            choice.setMaximumWidth(_WIDEST_CHOICE)
        grouping = "by", self.across, " Split by", self.split, " Listeners named by", self.unit
        self.setLayout(row(self.measures, *grouping, STRETCH, self.filter, self.observed))
        change = partial(choose, document)
        self.across.chosen.connect(lambda key: change("Choose the conditions", across=key))
        self.split.chosen.connect(lambda key: change("Choose the second factor", split=key))
        self.observed.clicked.connect(lambda on: change("Switch corrections", observed=on))
        self.unit.chosen.connect(
            lambda key: document.edit("Choose the listeners", lambda s: replace(s, unit=key))
        )

    def follow(self) -> None:
        study = self._document.study
        options = self.options = settled_options(study)
        factors = {factor: factor for factor in study.factors}
        others = {factor: factor for factor in factors if factor != options["across"]}
        nobody = {} if listener_factor(list(factors)) else {"": "nothing"}
        for choice, offered, key in (
            (self.across, factors | {"": "matrix"}, options["across"]),
            (self.split, {"": "nothing"} | others, options["split"]),
            (self.unit, nobody | factors, listener_factor(list(factors), study.unit)),
        ):
            choice.offer(offered)
            choice.pick(str(key))
        self.split.setEnabled(bool(options["across"] and others))
        self.observed.setChecked(bool(options["observed"]))
        ids, without = listed(options["measures"]), listed(options["without"])
        symbols = [compact(MEASURES[id].symbol) for id in ids if id in MEASURES]
        is_short = len(symbols) == len(ids) <= 4
        self.measures.setText(
            f"Measures: {', '.join(symbols)}" if is_short else counted(len(ids), "measure")
        )
        self.filter.setText(f"Without {counted(len(without), 'level')}" if without else "Filter")
        self.filter.setEnabled(bool(factors))

    def _measure_entries(self) -> list[Entries]:
        study = self._document.study
        records = [quantity.definition for quantity in quantities(study).values()]
        sets: dict[str, list[Definition]] = {}
        for record in records:
            if key := feature_set_key(record):
                name = key if study.find(FeatureSet, key) else built_in_name(key) or key
                sets.setdefault(name, []).append(record)
        show = partial(choose, self._document, "Choose the measures")
        usual = {"Error rate and dispersion": partial(show, measures=DEFAULT_MEASURES)}
        for name, own in sets.items():
            ids = tuple(record.id for record in own if record.id.endswith(":relative"))
            usual[f"Feature transmission ({name})"] = partial(show, measures=ids)
        return [
            usual,
            self._ticks({f"{r.name}\t{r.symbol}": r for r in records if not feature_set_key(r)}),
            {
                f"Single features ({name})": [self._ticks({record.name: record for record in own})]
                for name, own in sets.items()
            },
        ]

    def _ticks(self, records: Mapping[str, Definition]) -> Entries:
        shown = listed(self.options["measures"])
        toggle = partial(self._toggle, "Choose the measures", "measures")
        return {
            title[:1].upper() + title[1:]: Tick(record.id in shown, partial(toggle, record.id))
            for title, record in records.items()
        }

    def _filter_entries(self) -> list[Entries]:
        without = listed(self.options["without"])
        leave_out = partial(choose, self._document, "Filter")
        toggle = partial(self._toggle, "Filter", "without")
        submenus: dict[str, list[Entries]] = {}
        for factor, levels in self._document.study.factors.items():
            keys = {level: level_key(factor, level) for level in levels}
            everything = tuple(dict.fromkeys([*without, *keys.values()]))
            submenus[factor] = [
                {"Untick all": partial(leave_out, without=everything)},
                {
                    name: Tick(key not in without, partial(toggle, key))
                    for name, key in keys.items()
                },
            ]
        return [{"Show everything": partial(leave_out, without=()) if without else None}, submenus]

    def _toggle(self, step: str, option: str, key: str) -> None:
        keys = listed(self.options[option])
        toggled = tuple(other for other in keys if other != key) if key in keys else (*keys, key)
        choose(self._document, step, **{option: toggled})
