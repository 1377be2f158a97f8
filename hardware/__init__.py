"""Drivers, settings and the main loop: all the code that touches pins, clocks and files."""
