"""The commands that need Qt, which they load only when run."""
