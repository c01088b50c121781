"""The Transcripts panel: a recogniser's words against what was said."""

from misheard.gui.panels.transcripts.panel import TranscriptsPanel as TranscriptsPanel
