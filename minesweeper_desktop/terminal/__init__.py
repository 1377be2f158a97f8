"""The handheld in a terminal: the real firmware on the virtual board, drawn by Textual."""
