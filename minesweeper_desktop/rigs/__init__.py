"""Handhelds as seen from outside: the virtual board, the emulator and their inputs."""
