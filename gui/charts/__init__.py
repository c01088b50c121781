"""How charts are drawn: once, for the screen and for export."""
