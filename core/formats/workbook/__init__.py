"""The Excel workbook: fit to send to a co-author, and read back with their edits."""
