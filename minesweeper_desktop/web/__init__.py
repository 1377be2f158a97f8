"""`minesweeper web`: builds and serves the browser version."""
