"""What each chart shows, as data. `misheard.gui.charts` draws it."""
