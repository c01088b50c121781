"""The import window's settings: those for tables, and those for logs of trials."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from misheard.core.formats.options import ONE_EACH, Filter, ReadOptions
from misheard.core.formats.suggesting import Columns
from misheard.gui.fonts import label_font
from misheard.gui.widgets.cells import row_height
from misheard.gui.widgets.controls import Choice, boxed, button, row
from misheard.gui.widgets.text import plain_label, rich

_MOST_KEYS = 200
_MOST_VALUES = 30


class Form(QWidget):
    """`values` are keyword arguments for `ReadOptions.given`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setVerticalSpacing(5)

    def add(self, name: str, control: QWidget) -> None:
        """Captions have one width, so that the forms line up under each other."""
        caption = plain_label(name)
        caption.setMinimumWidth(self.fontMetrics().horizontalAdvance("Stimulus names "))
        self.rows.addRow(caption, control)

    def choice(self, name: str, options: Mapping[str, str], tip: str = "") -> Choice:
        choice = Choice(name, options)
        choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choice.setToolTip(rich(tip))
        choice.chosen.connect(self.changed)
        self.add(name, choice)
        return choice

    def field(self, name: str, example: str, tip: str, beside: QWidget | None = None) -> QLineEdit:
        field = QLineEdit(placeholderText=example)
        field.setAccessibleName(name)
        field.setFixedHeight(field.sizeHint().height())
        field.setFont(label_font())
        field.setToolTip(rich(tip))
        field.textEdited.connect(self.changed)
        self.add(name, boxed(row(field, beside)) if beside else field)
        return field


class SharedForm(Form):
    def __init__(self) -> None:
        super().__init__()
        self.kind = self.choice("Read as", {"table": "Tables", "log": "A log of trials"})
        self.file_pattern = self.field(
            "File names",
            "e.g. {listener}_{condition}",
            "Each name in braces becomes a factor, and {} skips a part. For folders: "
            "{listener}/{condition}.",
        )
        notations = {"trigraphs": "Praat trigraphs", "x-sampa": "X-SAMPA", "arpabet": "ARPAbet"}
        options = {"": "As written", **{key: f"{name} → IPA" for key, name in notations.items()}}
        self.labels = self.choice("Labels", options)

    def values(self) -> dict[str, Any]:
        return {"file_pattern": self.file_pattern.text().strip(), "labels": self.labels.key or None}


class TableForm(Form):
    def __init__(self, use_selection: Callable[[], object]) -> None:
        super().__init__()
        self.use_selection = button("Selected", use_selection, "Read only the selected cells")
        self.range = self.field(
            "Cells", "all", "Such as B3:G8, labels included", self.use_selection
        )
        sides = {"": "Automatic", "stimuli": "Stimuli", "responses": "Responses"}
        self.rows_are = self.choice("Rows are", sides, "Stimuli, unless the titles say otherwise")
        self.correct = self.choice(
            "Correct cells", {"labels": "By label", "diagonal": "The diagonal"}
        )
        holds = {"": "Automatic", "counts": "Counts", "shares": "Percentages or proportions"}
        self.holds = self.choice("Numbers", holds)
        marks = {"": "Automatic", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
        self.decimal = self.choice("Decimal mark", marks)
        self.trials = self.field(
            "Trials per row",
            "for percentages",
            "One number, or one for each row. Percentages are then turned back into counts.",
        )

    def values(self) -> dict[str, Any]:
        return {
            "range": self.range.text().strip(),
            "transpose": self.rows_are.key == "responses" if self.rows_are.key else None,
            "correct": self.correct.key,
            "holds": self.holds.key or None,
            "decimal": self.decimal.key or None,
            "trials_per_row": self.trials.text(),
        }


class LogForm(Form):
    def __init__(self) -> None:
        super().__init__()
        self.columns: Columns = {}
        self._map: dict[str, str] = {}
        self.stimulus = self.choice("Stimulus", {}, "The column that says what was played")
        self.pattern = self.field(
            "Stimulus names",
            "e.g. {talker}_{stimulus}",
            "If stimuli are file names: {stimulus} is the category, and other names are factors.",
        )
        self.response = self.choice("Response", {}, "The column that says what was answered")
        self.count = self.choice(
            "Trials in a row", {}, "A column that says how many trials a row stands for"
        )
        add_filter = QPushButton("Add", autoDefault=False)
        add_filter.setAccessibleName("Add a filter")
        self._filters = QMenu(add_filter)
        self._filters.setFont(label_font())
        add_filter.setMenu(self._filters)
        self.where = self.field(
            "Keep rows", "all", "Such as block=test; talker!=m2 (!= leaves rows out)", add_filter
        )
        self.factors = QListWidget()
        self.factors.setFont(label_font())
        self.factors.setAccessibleName("Factors")
        self.factors.setToolTip(rich("Each combination of the ticked factors gets its own matrix"))
        self.factors.itemChanged.connect(self.changed)
        self.add("Split each file\nby", self.factors)
        self.keys = QTableWidget(0, 2)
        self.keys.setFont(label_font())
        self.keys.setAccessibleName("Labels of the response keys")
        self.keys.setHorizontalHeaderLabels(["Logged", "Read as"])
        self.keys.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.keys.verticalHeader().hide()
        self.keys.verticalHeader().setDefaultSectionSize(row_height())
        self.keys.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.keys.setTabKeyNavigation(False)
        self.keys.itemChanged.connect(self._map_key)
        self.add("Response\nkeys", self.keys)
        self.unanswered = QCheckBox("Count unanswered trials as errors")
        self.unanswered.clicked.connect(self.changed)
        self.rows.addRow(self.unanswered)
        # Trials are played in random order, so the order of first appearance means nothing.
        self.phonetic = QCheckBox("Put the labels in phonetic order")
        self.phonetic.setChecked(True)
        self.phonetic.clicked.connect(self.changed)
        self.rows.addRow(self.phonetic)

    def values(self) -> dict[str, Any]:
        return {
            "stimulus": self.stimulus.key,
            "response": self.response.key,
            "count": self.count.key,
            "pattern": self.pattern.text().strip(),
            "where": [rule for rule in self.where.text().split(";") if rule.strip()],
            "by": self._ticked(),
            "map": self._map,
            "unanswered": "error" if self.unanswered.isChecked() else "skip",
        }

    def show_options(self, columns: Columns, options: ReadOptions) -> None:
        self.columns, self._map = columns, dict(options.map)
        names = {name: name for name in columns}
        for choice, extras, key in (
            (self.stimulus, {"": "Choose…"}, options.stimulus),
            (self.response, {"": "Choose…"}, options.response),
            (self.count, {"": "Automatic", ONE_EACH: "Each row is one trial"}, options.count),
        ):
            choice.offer(extras | names)
            choice.pick(key)
        self.pattern.setText(options.pattern)
        self.where.setText("; ".join(map(str, options.where)))
        self.unanswered.setChecked(options.unanswered == "error")
        self.offer_factors(options.by)
        self.keys.setRowCount(0)
        self._filters.clear()
        for name, cells in columns.items():
            if len(values := sorted(set(cells))) <= _MOST_VALUES:
                menu = self._filters.addMenu(name.replace("&", "&&"))
                for keep, verb in ((True, "is"), (False, "is not")):
                    for value in (value for value in values if ";" not in value):
                        add = partial(self._add_filter, Filter(name, value, keep))
                        menu.addAction(f"{verb} {value[:60] or 'empty'}".replace("&", "&&"), add)
                    menu.addSeparator()

    def offer_factors(
        self, ticked: Sequence[str] | None = None, fields: Sequence[str] = ()
    ) -> None:
        """The template's fields and the other columns, with the ticked ones first when given."""
        wanted = self._ticked() if ticked is None else ticked
        used = {"stimulus", self.stimulus.key, self.response.key, self.count.key}
        shown = [self.factors.item(at).text() for at in range(self.factors.count())]
        names = [
            name
            for name in dict.fromkeys([*(ticked or ()), *fields, *self.columns])
            if name not in used
        ]
        if ticked is not None or set(names) != set(shown):
            with QSignalBlocker(self.factors):
                self.factors.clear()
                for name in names:
                    state = Qt.CheckState.Checked if name in wanted else Qt.CheckState.Unchecked
                    QListWidgetItem(name, self.factors).setCheckState(state)

    def offer_keys(self, keys: Sequence[str]) -> None:
        shown = [
            item.text() for at in range(self.keys.rowCount()) if (item := self.keys.item(at, 0))
        ]
        keys = sorted(keys)[:_MOST_KEYS]
        if not keys or keys == shown:
            return
        with QSignalBlocker(self.keys):
            self.keys.setRowCount(len(keys))
            for at, key in enumerate(keys):
                logged = QTableWidgetItem(key)
                logged.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self.keys.setItem(at, 0, logged)
                self.keys.setItem(at, 1, QTableWidgetItem(self._map.get(key, "")))

    def _ticked(self) -> list[str]:
        items = map(self.factors.item, range(self.factors.count()))
        return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]

    def _map_key(self, item: QTableWidgetItem) -> None:
        if logged := self.keys.item(item.row(), 0):
            labels = self._map | {logged.text(): item.text().strip()}
            self._map = {key: label for key, label in labels.items() if label}
            self.changed.emit()

    def _add_filter(self, rule: Filter) -> None:
        self.where.setText("; ".join(filter(None, [self.where.text().strip(), str(rule)])))
        self.changed.emit()
