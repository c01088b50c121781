"""The choice of what a panel shows: the selected matrices, or a pool for each condition."""

from misheard.core.figure import ChartSpec, Option
from misheard.core.pools import factors_of
from misheard.gui.document import Document
from misheard.gui.widgets.controls import Choice


class Scope(Choice):
    def __init__(self, document: Document) -> None:
        super().__init__("Matrices shown")
        self._document = document
        self.setToolTip(
            "Ctrl-click in the list to select several. Pooling takes the selected matrices or, "
            "if only one is selected, all of them."
        )

    def follow_document(self) -> None:
        study, selected = self._document.study, self._document.selected
        alone = "The selected matrix" if len(selected) == 1 else "The selected matrices"
        whose = "All" if len(selected) == 1 else "The selected"
        pooled = {factor: f"{whose}, pooled by {factor}" for factor in factors_of(study)}
        self.offer({"": alone} | pooled)
        self.setEnabled(bool(pooled))

    def spec(self, kind: str, **options: Option) -> ChartSpec:
        """A chart of what is shown. Empty options are left to their defaults."""
        names = self._document.selected
        given = {"across": self.key, **options}
        chosen = {name: value for name, value in given.items() if value not in ("", ())}
        return ChartSpec(kind, () if self.key and len(names) == 1 else names, chosen)
