"""Misheard's Python interface. `docs/python.md` describes it.

Names load when first used, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "ChartSpec": "figure",
    "ConfusionMatrix": "matrix",
    "CostMatrix": "cost_matrix",
    "FeatureSet": "feature_set",
    "Figure": "figure",
    "FigureStyle": "figure",
    "MisheardError": "errors",
    "Study": "study",
    "Transcript": "recognition.transcripts",
    "Weights": "costs.weights",
    "asymmetries": "similarities.sensitivity",
    "breakdown": "measures.breakdown",
    "chance": "inference.chance",
    "choice_model": "similarities.choice",
    "compare": "measures.comparing",
    "contrasts": "inference.contrasts",
    "cost": "costs.empirical",
    "decide": "costs.decisions",
    "dendrogram": "similarities.clustering",
    "differing_cells": "inference.cells",
    "estimate": "inference.estimates",
    "estimate_transmission": "features.transmission",
    "measure": "measures.measuring",
    "order_by_similarity": "similarities.clustering",
    "perceptual_map": "similarities.scaling",
    "perceptual_maps": "similarities.scaling",
    "pools_by": "pools",
    "read": "formats.reading",
    "read_costs": "formats.cost_files",
    "read_features": "formats.feature_files",
    "read_tokens": "formats.token_files",
    "read_transcript": "formats.transcript_files",
    "read_weights": "formats.word_files",
    "relabel": "categories.relabelling",
    "reread": "costs.decisions",
    "score": "recognition.scoring",
    "sensitivity": "similarities.sensitivity",
    "similarity": "similarities.methods",
    "sinfa": "features.sinfa",
    "to_counts": "shares",
    "train": "recognition.training",
    "transmission": "features.transmission",
    "write": "formats.writing",
    "write_tables": "formats.writing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
