"""Misheard's Python interface. `docs/python.md` describes it.

Names load when first used, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "ConfusionMatrix": "matrix",
    "CostMatrix": "cost_matrix",
    "FeatureSet": "feature_set",
    "MisheardError": "errors",
    "Study": "study",
    "Transcript": "recognition.transcripts",
    "Weights": "recognition.weights",
    "asymmetries": "measures.sensitivity",
    "breakdown": "measures.breakdown",
    "chance": "inference.chance",
    "choice_model": "measures.choice",
    "compare": "measures.comparing",
    "contrasts": "inference.contrasts",
    "cost": "measures.cost",
    "decide": "recognition.decisions",
    "dendrogram": "measures.clustering",
    "differing_cells": "inference.cells",
    "estimate": "inference.estimates",
    "estimate_transmission": "measures.features",
    "measure": "measures.measuring",
    "order_by_similarity": "measures.clustering",
    "perceptual_map": "measures.scaling",
    "perceptual_maps": "measures.scaling",
    "pools_by": "pools",
    "read": "formats.reading",
    "read_costs": "formats.cost_files",
    "read_features": "formats.features",
    "read_tokens": "formats.token_files",
    "read_transcript": "formats.transcript_files",
    "read_weights": "formats.word_files",
    "relabel": "categories.relabelling",
    "reread": "recognition.decisions",
    "score": "recognition.scoring",
    "sensitivity": "measures.sensitivity",
    "similarity": "measures.similarity",
    "sinfa": "measures.sinfa",
    "to_counts": "shares",
    "train": "recognition.training",
    "transmission": "measures.features",
    "write": "formats.writing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
