"""Recognisers: scoring their transcripts, and training classifiers."""
