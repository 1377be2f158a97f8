"""A Raspberry Pi Pico made of models of CircuitPython's built-in modules.

The package keeps to CircuitPython's subset of Python, so it also runs inside MicroPython.
"""
