"""The import window: raw cells, what was found in them, and the matrices that result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QStackedWidget, QWidget

from misheard.core.categories.sorting import sort_like, sort_phonetically
from misheard.core.errors import MisheardError
from misheard.core.formats.finding.blanks import Doubt
from misheard.core.formats.log_header import Header, likely_header
from misheard.core.formats.options import ReadOptions
from misheard.core.formats.preview import (
    Entry,
    Preview,
    is_correction,
    preview,
    replacing,
    same_named,
    shown_rows,
)
from misheard.core.formats.sheet import Sheet
from misheard.core.formats.suggesting import (
    column_values,
    file_template,
    still_fitting,
    suggest_for_log,
)
from misheard.core.formats.templates import template_fields
from misheard.core.progress import tracked
from misheard.core.study import Study
from misheard.core.text import counted, listing, without_options
from misheard.gui.dialogs.importing import memory
from misheard.gui.dialogs.importing.forms import LogForm, SharedForm, TableForm
from misheard.gui.dialogs.importing.raw_cells import Marks, RawCells
from misheard.gui.dialogs.importing.results import Results
from misheard.gui.document import Document
from misheard.gui.jobs import Runner
from misheard.gui.widgets.controls import (
    STRETCH,
    Choice,
    JobBar,
    boxed,
    button,
    column,
    row,
    splitter,
)
from misheard.gui.widgets.notice import Notice
from misheard.gui.widgets.text import TextLabel, heading, plain_label

_TYPING_MS = 150
_SLIDING = (
    "Empty cells were lost from the rows marked ↔, so their places are a guess. Compare them with "
    "the source. Drag a number, or press Shift+← or Shift+→, to slide it into its column."
)
_PERCENTAGES = (
    "These are percentages or proportions. If the source gives the trials per row, type that "
    "number on the left: you then get the counts back, with intervals and tests."
)


class ImportDialog(QDialog):
    """Nothing changes in the study until Import is pressed."""

    def __init__(self, document: Document, entries: Sequence[Entry], parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self._entries = document, list(entries)
        self._options = ReadOptions()
        self._only_sheet = ""
        self._has_entered = False
        self.preview = Preview(entries, Study())
        self.runner = Runner(self)
        self.shared, self.log_form = SharedForm(), LogForm()
        self.table_form = TableForm(self._use_selection)
        self.files, self.sheets = Choice("File"), Choice("Sheet")
        self.cells, self.results, self.notice = RawCells(), Results(), Notice()
        self.replace_box = QCheckBox()
        self._forms = QStackedWidget()
        self._legend = plain_label(muted=True)
        self._origin = TextLabel(muted=True)
        self._forget = button("Start afresh", lambda: self._set_up_log(use_memory=False))
        buttons = QDialogButtonBox()
        self.import_button = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        self.import_button.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._lay_out(buttons)
        self._connect()
        self.runner.start(lambda: preview(entries, ReadOptions()), self._begin, self.notice.say)

    @override
    def accept(self) -> None:
        imported = self.results.study
        if not self.import_button.isEnabled():
            return
        again = same_named(self._document.study, imported) if self.replace_box.isChecked() else []
        # A corrected file lists its labels in another order, and must still line up with the rest.
        old = self._document.study
        imported = imported.update(*(sort_like(imported[name], old[name]) for name in again))
        step = f"Import {imported[0].name}" if len(imported) == 1 else "Import matrices"
        merge = replacing if again else Study.join
        if self._document.grow(step, lambda study: merge(study, imported)):
            if again:
                self._document.select(again)
            memory.remember_options(list(self.log_form.columns), self._options)
            left_out = [entry.source.name for entry in self.preview.entries if entry.error]
            said = f"Imported {counted(len(imported), 'matrix', 'matrices')}."
            said += f" Replaced {listing(again, 3)}." * bool(again)
            self._document.announced.emit(
                said + (f" Left out: {listing(left_out)}." * bool(left_out))
            )
        super().accept()

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        # A quick typist's Enter comes while the last setting is still being applied.
        self._has_entered = self.runner.busy and event.key() in (
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
        )
        super().keyPressEvent(event)

    @override
    def done(self, result: int) -> None:
        self.runner.cancel()
        super().done(result)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        is_paste = self._entries[0].source.path is None
        self.setWindowTitle("Paste a table" if is_paste else "Import")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._forms.addWidget(self.table_form)
        self._forms.addWidget(self.log_form)
        self.shared.rows.setRowVisible(1, not is_paste)
        for widget in (self._forget, self.replace_box, self.files, self.sheets):
            widget.hide()
        origin = row(self._origin, self._forget)
        origin.setStretch(0, 1)
        settings = boxed(column(self.shared, self._forms, origin))
        settings.setFixedWidth(350)
        title = row(heading("Cells"), self.files, self.sheets, STRETCH, self._legend)
        views = splitter({boxed(column(title, self.cells)): 1, self.results: 1}, vertical=True)
        body = row(settings, views)
        body.setSpacing(14)
        job_bar = JobBar(self.runner, "Reading")
        job_bar.cancelled.connect(self._stopped)
        foot = row(self.replace_box, STRETCH, job_bar, buttons)
        layout = column(self.notice, body, foot)
        layout.setStretch(1, 1)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.resize(self.screen().availableSize().boundedTo(self.screen().size() * 0.88))
        self.import_button.setEnabled(False)
        self.cells.setFocus()

    def _connect(self) -> None:
        self.shared.kind.chosen.connect(self._change_kind)
        for form in (self.shared, self.table_form, self.log_form):
            form.changed.connect(self._read_again)
        self.files.chosen.connect(self._show_cells)
        self.sheets.chosen.connect(self._show_cells)
        self.results.renamed.connect(self._offer_replacing)
        self.cells.slid.connect(self._keep_doubt)
        self.cells.selectionModel().selectionChanged.connect(self._offer_selection)
        # What is imported must be what the settings give, so a cancelled read leaves it off.
        self.runner.busy_changed.connect(lambda: self.import_button.setEnabled(False))
        self._offer_selection()

    def _begin(self, first: Preview) -> None:
        """With the files as they read by default, offer settings that suit them."""
        self.preview = first
        self._show_cells()
        if first.is_of_logs:
            self.shared.kind.pick("log")
            self._forms.setCurrentWidget(self.log_form)
        earlier = memory.recall_file_template()
        # One file alone takes the template only as a member of the study that was made with it.
        is_member = set(template_fields(earlier)) <= set(self._document.study.factors)
        sources = [
            entry.source for entry in self._entries if entry.source.sheets or not entry.error
        ]
        template = file_template(sources, earlier if is_member or len(sources) > 1 else "")
        self.shared.file_pattern.setText(template)
        if first.is_of_logs:
            self._set_up_log()
        elif template:
            self._read_again()
        else:
            self._show(first)
            self._await_typing(first.study)

    def _await_typing(self, study: Study) -> None:
        """A name, Tab, the trials per row if they are needed, and Enter."""
        if len(study) == 1:
            self.results.name.setFocus()
            self.results.name.selectAll()
        self.setTabOrder(self.results.name, self.table_form.trials)

    def _stopped(self) -> None:
        self.notice.say("Reading was stopped.", "Read again", self._read_again)

    def _change_kind(self, kind: str) -> None:
        self._forms.setCurrentWidget(self.log_form if kind == "log" else self.table_form)
        if kind == "log" and not self.log_form.columns:
            self._set_up_log()

    def _set_up_log(self, use_memory: bool = True) -> None:
        sheets = [sheet for entry in self._entries for sheet in entry.source.sheets]
        headers = ((sheet, _header_of(sheet)) for sheet in sheets)
        wanted = self.preview.header
        found = next(((s, h) for s, h in headers if h and wanted in (h, None)), None)
        columns = column_values(*found) if found else {}
        earlier = memory.recall_options(list(columns)) if use_memory else None
        options = still_fitting(earlier, columns) if earlier else suggest_for_log(columns)
        logs = [log for entry in self.preview.entries for log in entry.logs]
        if logs and not options.response:
            options = replace(options, stimulus=logs[0].stimulus, response=logs[0].response)
        self.log_form.show_options(columns, options)
        self.shared.labels.pick(options.labels or "")
        self._origin.show_text("These settings are from your last import." if earlier else "")
        self._forget.setVisible(earlier is not None)
        self._read_again()

    def _read_again(self) -> None:
        self._has_entered = False
        is_log = self.shared.kind.key == "log"
        self.log_form.offer_factors(fields=template_fields(self.log_form.pattern.text()))
        values = self.shared.values() | (self.log_form if is_log else self.table_form).values()
        values["sheet"] = self._only_sheet if values.get("range") else ""
        entries, is_sorted = list(self._entries), is_log and self.log_form.phonetic.isChecked()

        def work() -> tuple[ReadOptions, Preview]:
            options = ReadOptions.given(**values)
            found = preview(entries, options)
            if is_sorted:
                ordered = map(sort_phonetically, tracked(found.study.matrices))
                found = replace(found, study=found.study.update(*ordered))
            return options, found

        def done(result: tuple[ReadOptions, Preview]) -> None:
            self._options = result[0]
            self._show(result[1])
            if self._has_entered and not self.notice.message:
                self.accept()

        self.runner.start(work, done, self.notice.say, _TYPING_MS)

    def _show(self, result: Preview) -> None:
        self.preview, study = result, result.study
        self.results.show_study(study)
        self.log_form.offer_keys(result.keys)
        self._offer_replacing()
        count = counted(len(study), "matrix", "matrices")
        self.import_button.setText(f"Import {count}" if len(study) > 1 else "Import")
        self.import_button.setEnabled(study != Study())
        self._show_cells()

    def _offer_replacing(self) -> None:
        study, imported = self._document.study, self.results.study
        again = same_named(study, imported)
        if self.replace_box.isHidden():
            self.replace_box.setChecked(is_correction(study, imported))
        names = listing((f"“{name[:30]}”" for name in again), 3).replace("&", "&&")
        self.replace_box.setText(f"Replace {names} in the study")
        self.replace_box.setVisible(bool(again))

    def _show_cells(self) -> None:
        entries = self.preview.entries
        names = [f"{'⚠ ' if entry.error else ''}{entry.source.name}" for entry in entries]
        self.files.offer({str(at): name for at, name in enumerate(names)})
        self.files.setVisible(entries[0].source.path is not None)
        entry = entries[int(self.files.key)]
        sheets = {sheet.name: sheet for sheet in entry.source.sheets}
        self.sheets.offer(list(sheets))
        self.sheets.setVisible(len(sheets) > 1)
        sheet = entry.doubt.sheet if entry.doubt else sheets.get(self.sheets.key)
        marks = Marks(doubt=entry.doubt)
        for result in entry.reading.results if entry.reading and sheet else ():
            if sheet and result.sheet_name == sheet.name:
                log = result.log
                marks = (
                    Marks(header=log.header.row, uses=log.uses)
                    if log
                    else Marks(tuple(result.tables))
                )
        self.cells.show_cells(shown_rows(sheet) if sheet else [], marks)
        legend = "Shaded: read.  Bold: labels.  Italic: printed totals." if marks.tables else ""
        self._legend.setText(
            legend if sheet or entry.error else "This file holds finished matrices."
        )
        self._explain(entry)

    def _explain(self, entry: Entry) -> None:
        entries = self.preview.entries
        bad = [at for at, other in enumerate(entries) if other.error]
        if entry.doubt:
            self.notice.say(_SLIDING, "They are in place", self._accept_places)
        elif self.preview.error or (len(bad) == len(entries) == 1):
            self.notice.say(without_options(self.preview.error or str(entry.error)))
        elif bad:
            current = int(self.files.key)
            following = next((at for at in bad if at > current), bad[0])
            reason = without_options(str(entry.error or entries[following].error))
            message = (
                f"{len(bad)} of {len(entries)} files can't be read, and will be left out. {reason}"
            )
            if following == current:
                self.notice.say(message)
            else:
                title = "Show the next" if entry.error else "Show it"
                self.notice.say(message, title, lambda: self._show_file(following))
        elif any(matrix.is_shares for matrix in self.preview.study):
            self.notice.say(_PERCENTAGES)
        else:
            self.notice.say("")

    def _show_file(self, index: int) -> None:
        self.files.pick(str(index))
        self._show_cells()

    def _keep_doubt(self, doubt: Doubt) -> None:
        entries, at = list(self.preview.entries), int(self.files.key)
        entries[at] = entries[at].with_doubt(doubt)
        self.preview = replace(self.preview, entries=entries)
        self._show_cells()

    def _accept_places(self) -> None:
        at = int(self.files.key)
        if doubt := self.preview.entries[at].doubt:
            self._entries[at] = self._entries[at].with_sheet(doubt.sheet)
            self._read_again()

    def _offer_selection(self) -> None:
        self.table_form.use_selection.setEnabled(self.cells.selected_area is not None)

    def _use_selection(self) -> None:
        self._only_sheet = self.sheets.key
        self.table_form.range.setText(str(self.cells.selected_area))
        self.cells.clearSelection()
        self._read_again()


def _header_of(sheet: Sheet) -> Header | None:
    try:
        return likely_header(sheet)
    except MisheardError:
        return None
