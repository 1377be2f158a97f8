"""The text console, for the serial port and for standard input and output."""
