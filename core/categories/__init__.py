"""Work on whole categories: listing, renaming, merging, pairing and sorting them."""
