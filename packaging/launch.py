"""The script that PyInstaller freezes."""

from misheard.gui.main import main

main()
