"""The tutorial: a game on a fixed board, which the real screens show and nothing saves."""
