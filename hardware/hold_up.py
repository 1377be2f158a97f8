"""Senses the hold-up capacitor, whose charge carries a flash erase through a power cut."""

import time

from analogio import AnalogIn

from .settings import Settings

# 3.9 V on the capacitor, halved by the divider, against the ADC's 3.3 V (see docs/saves.md).
_MIN_READING = 38_725
# A capacitor that is not charged by then is not fitted.
_MAX_CHARGE_SECONDS = 20


class HoldUpSensor:
    def __init__(self, settings: Settings) -> None:
        pin = settings.pins.get("HOLD_UP_PIN")
        self._input = AnalogIn(pin) if pin else None

    def can_erase(self, is_urgent: bool) -> bool:
        """Without a capacitor an erase is never safe, and a full log justifies the risk."""
        if not self._input or self._input.value >= _MIN_READING:
            return True
        return is_urgent and time.monotonic() >= _MAX_CHARGE_SECONDS
