"""The choice of what a panel shows: the selected matrices, or a pool for each condition."""

from dataclasses import replace

from misheard.core.analysis.choices import settled_options
from misheard.core.figure import ChartSpec, Option
from misheard.core.inference.findings import capitalised
from misheard.core.pools import factors_of, listener_factor
from misheard.core.results import ResultTable
from misheard.gui.document import Document
from misheard.gui.widgets.controls import Choice


def choose(document: Document, step: str, **options: Option) -> None:
    """Change these options of the study's analysis, as one step that can be undone."""
    spec = document.study.analysis or ChartSpec("by-condition")
    changed = replace(spec, options=spec.options | options)
    document.edit(step, lambda study: replace(study, analysis=changed))


class Scope(Choice):
    """The study keeps the choice, for all panels. Until it is made, listeners are pooled.

    A panel that `compares` takes all matrices while only one is selected.
    """

    def __init__(self, document: Document, compares: bool = False) -> None:
        super().__init__("Matrices shown")
        self._document, self._compares = document, compares
        self._names: tuple[str, ...] = ()
        self.setToolTip(
            "Ctrl-click in the list to select several. Pooling takes the selected matrices or, "
            "if only one is selected, all of them."
        )
        self.chosen.connect(lambda key: choose(document, "Choose the pooling", pooled_by=key))

    def follow_document(self) -> None:
        study, selected = self._document.study, self._document.selected
        are_several = len(selected) > 1
        matrices = study.named(selected if are_several else ())
        factors = factors_of(matrices)
        merging = [
            factor
            for factor in factors
            if 1 < len({matrix.factors.get(factor) for matrix in matrices}) < len(matrices)
        ]
        alone = "All matrices" if self._compares else "The selected matrix"
        whose = "The selected" if are_several else "All"
        pooled = {f: f"{whose}, pooled by {f}" for f in (merging if self._compares else factors)}
        self.offer({"": "The selected matrices" if are_several else alone} | pooled)
        self.setVisible(bool(pooled))
        options = settled_options(study)
        has_listeners = listener_factor(factors, study.unit) and options["across"] in merging
        usual = options["across"] if has_listeners and (are_several or self._compares) else ""
        wanted = str(options.get("pooled_by", usual))
        self.pick(wanted if wanted in pooled else "")
        if are_several or not (self.key or self._compares):
            self._names = selected
        else:
            self._names = () if self.key else tuple(matrix.name for matrix in matrices)

    def spec(self, kind: str, **options: Option) -> ChartSpec:
        """A chart of what is shown. Empty options are left to their defaults."""
        given = {"across": self.key, **options}
        return ChartSpec(kind, self._names, {k: v for k, v in given.items() if v not in ("", ())})


def headed_by_factor(table: ResultTable, spec: ChartSpec) -> ResultTable:
    """Pools are named by their levels, so their column is named by the factor."""
    title = capitalised(str(spec.options.get("across", "matrix")))
    columns = [replace(c, title=title) if c.id == "matrix" else c for c in table.columns]
    return replace(table, columns=columns)
