"""The live game, its options and its records, shared by the LEDs and the text console."""
