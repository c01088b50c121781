"""Tables for people to read: laid out once in `layout`, then set in Word, LaTeX or HTML."""
