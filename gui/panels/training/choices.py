"""What to train on, and how."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QListWidget, QListWidgetItem, QWidget

from misheard.core.recognition.measurements import numeric_columns
from misheard.core.recognition.tokens import Training
from misheard.core.study import Study
from misheard.gui.widgets.controls import Choice, column
from misheard.gui.widgets.text import font_for, rich

_COVARIANCES = {"diagonal": "Diagonal", "full": "Full", "blended": "Blended"}


class Choices(QWidget):
    # The name of the step, and the training as the user now wants it.
    edited = Signal(str, Training)

    def __init__(self) -> None:
        super().__init__()
        self._training: Training | None = None
        self.label, self.speaker = Choice("Label"), Choice("Speaker")
        self.covariance, self.costs = Choice("Covariance", _COVARIANCES), Choice("Costs")
        self.using = QListWidget()
        self.using.setAccessibleName("Measurements")
        self.using.setMaximumHeight(190)
        self.log, self.normalise = QCheckBox("Take logarithms"), QCheckBox("Normalise by speaker")
        for control, tip in (
            (self.speaker, "Each speaker is tested by a classifier that never heard them."),
            (self.normalise, "Turn each speaker's measurements into z-scores (Lobanov)."),
            (
                self.covariance,
                "Diagonal takes the measurements as independent. Full lets them vary together. "
                "Blended mixes each class's full covariance with that of all classes, which "
                "suits small classes.",
            ),
        ):
            control.setToolTip(rich(tip))
        form = QFormLayout()
        for field in ("label", "speaker", "covariance", "costs"):
            choice: Choice = getattr(self, field)
            choice.setSizeAdjustPolicy(
                Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            choice.chosen.connect(lambda key, field=field: self._change(field, **{field: key}))
            form.addRow(choice.accessibleName(), choice)
        self.setLayout(column(form, "Measurements", self.using, self.log, self.normalise))
        self.using.itemChanged.connect(lambda: self._change("measurements", using=self._ticked()))
        self.log.clicked.connect(lambda on: self._change("logarithms", log=on))
        self.normalise.clicked.connect(lambda on: self._change("normalisation", normalise=on))

    def show_training(self, study: Study, training: Training) -> None:
        self._training = training
        columns = {name: name for name in training.columns}
        self.label.offer(columns if training.label else {"": "Choose…"} | columns)
        self.speaker.offer({"": "None"} | columns)
        self.costs.offer({"": "Every error costs 1"} | {c.name: c.name for c in study.costs})
        for field in ("label", "speaker", "covariance", "costs"):
            getattr(self, field).pick(getattr(training, field))
        self.log.setChecked(training.log)
        self.normalise.setChecked(training.normalise)
        names = list(dict.fromkeys([*numeric_columns(training), *training.using]))
        with QSignalBlocker(self.using):
            if names != [item.text() for item in self._items()]:
                self.using.clear()
                self.using.addItems(names)
                self.using.setFont(font_for(names))
            for item in self._items():
                is_used = item.text() in training.using
                item.setCheckState(Qt.CheckState.Checked if is_used else Qt.CheckState.Unchecked)
                item.setHidden(item.text() in (training.label, training.speaker) and not is_used)

    def _items(self) -> list[QListWidgetItem]:
        return [self.using.item(place) for place in range(self.using.count())]

    def _ticked(self) -> tuple[str, ...]:
        return tuple(i.text() for i in self._items() if i.checkState() == Qt.CheckState.Checked)

    def _change(self, what: str, **choice: Any) -> None:
        if self._training is not None:
            self.edited.emit(f"Training: {what}", replace(self._training, **choice))
