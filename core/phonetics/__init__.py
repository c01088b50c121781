"""Phonetic notations, and what the IPA chart says of a label."""
