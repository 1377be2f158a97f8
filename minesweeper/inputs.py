"""The input events that a platform sends to an `InputListener`."""

BUTTON_A = 0
BUTTON_B = 1
BUTTON_CLICK = 2

# The kinds of direction event.
PUSH = 0
REPEAT = 1
# The second axis of a diagonal, just after the PUSH of the first.
SECOND_AXIS = 2
