"""The tune for each session event, as (hertz, milliseconds) notes."""

from ..game import events

# Small piezos are loudest at a few kilohertz.
TUNES = {
    events.REVEALED: ((2093, 20),),
    events.FLAGGED: ((2637, 25), (3520, 25)),
    events.MOVE_REJECTED: ((330, 70),),
    events.WON: ((2093, 90), (2637, 90), (3136, 90), (4186, 220)),
    events.LOST: ((784, 110), (587, 110), (392, 110), (196, 260)),
}
