"""The measures, as functions on stacks of matrices."""
