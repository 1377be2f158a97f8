"""The reference build's hold-up circuit, at the limits of its tolerances (see docs/saves.md)."""

from math import exp, sqrt

_SUPPLY_VOLTS = 4.3
_CHARGE_OHMS = 100
_MAX_FARADS = 0.047 * 1.2
_MIN_FARADS = 0.047 * 0.8
_DIODE_VOLTS = 0.35
_MIN_VSYS_VOLTS = 2.0
_LOAD_WATTS = 0.25
# The divider and the ADC may read this much too high.
_SENSE_GAIN = 1.04


class HoldUpCircuit:
    """A capacitor that charges from VSYS through a resistor, and feeds it through a diode."""

    def __init__(self) -> None:
        self.volts = 0.0
        self.is_supplied = True

    @property
    def adc_value(self) -> int:
        return round(self.volts / 2 * _SENSE_GAIN / 3.3 * 0xFFFF)

    @property
    def is_board_powered(self) -> bool:
        return self.is_supplied or self.volts - _DIODE_VOLTS >= _MIN_VSYS_VOLTS

    def advance_time(self, seconds: float) -> None:
        """It charges as slowly, and discharges as quickly, as the tolerances allow."""
        if self.is_supplied:
            decay = exp(-seconds / (_CHARGE_OHMS * _MAX_FARADS))
            self.volts = _SUPPLY_VOLTS - (_SUPPLY_VOLTS - self.volts) * decay
        else:
            vsys_squared = (
                self.volts - _DIODE_VOLTS
            ) ** 2 - 2 * _LOAD_WATTS * seconds / _MIN_FARADS
            self.volts = sqrt(max(0, vsys_squared)) + _DIODE_VOLTS
