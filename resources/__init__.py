"""Fonts, the icon, examples and feature sets."""
