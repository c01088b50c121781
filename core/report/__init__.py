"""What an export of the whole study holds: its results, and the methods that made them."""
