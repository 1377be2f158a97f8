"""The page's logic. It runs on MicroPython, so it keeps to the board's subset of Python."""
