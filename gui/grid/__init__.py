"""The spreadsheet in which matrices, costs and feature sets are edited."""
