"""The events that a session sends to its listeners, after the change and before it is shown."""

GAME_STARTED = 0
REVEALED = 1
FLAGGED = 2
WON = 3
LOST = 4
HINT_FOUND = 5
UNDONE = 6
OPTION_CHANGED = 7
MOVE_REJECTED = 8
# The autopilot has finished a run of moves without winning.
AUTOPILOT_STOPPED = 9
# The panel has gone dark, with a game in progress.
CLOCK_SUSPENDED = 10
RECORDS_RESET = 11
# A new game is about to replace one that is in progress.
GAME_ABANDONED = 12
LAYOUT_DISCLOSED = 13
# An option outside the menu has changed, possibly with no press.
HIDDEN_OPTION_CHANGED = 14
