"""Dialogs, kept for real decisions."""
