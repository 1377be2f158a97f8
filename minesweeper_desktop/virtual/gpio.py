"""`digitalio`, `analogio` and `pwmio`."""

from __future__ import annotations

from .pins import FIRST_ADC_PIN, Pin, PinOwner, require_free

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Direction:
    INPUT = "digitalio.Direction.INPUT"
    OUTPUT = "digitalio.Direction.OUTPUT"


class DigitalInOut(PinOwner):
    """As much of `digitalio.DigitalInOut` as `neopixel` and the power pin use."""

    def __init__(self, pin: Pin) -> None:
        super().__init__([pin])
        self.direction = Direction.INPUT

    def switch_to_output(self, value: bool = False) -> None:
        self.direction = Direction.OUTPUT
        self.value = value

    @property
    def value(self) -> bool:
        return self.get_live_pin().is_driven_high

    @value.setter
    def value(self, value: bool) -> None:
        self.get_live_pin().is_driven_high = bool(value)

    def get_live_pin(self) -> Pin:
        self._require_live()
        return self._pins[0]


class AnalogIn(PinOwner):
    def __init__(self, pin: Pin) -> None:
        require_free(pin)
        if pin.number < FIRST_ADC_PIN:
            raise ValueError("Invalid pin")
        super().__init__([pin])
        self._pin = pin

    @property
    def value(self) -> int:
        if self._deinited:
            self._require_live()
        # The ADC has 12 bits. Its top four are repeated below them, so full scale is 65535.
        voltage = self._pin.voltage
        return voltage & 0xFFF0 | voltage >> 12


class PWMOut(PinOwner):
    """`pwmio.PWMOut`. The real clock divider is up to a few percent off; this one is exact."""

    _set_tone: Callable[[int], None]

    def __init__(
        self,
        pin: Pin,
        *,
        duty_cycle: int = 0,
        frequency: int = 500,
        variable_frequency: bool = False,
    ) -> None:
        require_free(pin)
        _require_frequency(frequency)
        super().__init__([pin])
        self._variable_frequency = variable_frequency
        self._frequency = frequency
        self.duty_cycle = duty_cycle & 0xFFFF

    @property
    def duty_cycle(self) -> int:
        self._require_live()
        return self._duty_cycle

    @duty_cycle.setter
    def duty_cycle(self, duty_cycle: int) -> None:
        self._require_live()
        _require_int(duty_cycle)
        if not 0 <= duty_cycle <= 0xFFFF:
            raise ValueError("duty_cycle must be 0-65535")
        self._duty_cycle = duty_cycle
        self._update_output()

    @property
    def frequency(self) -> int:
        self._require_live()
        return self._frequency

    @frequency.setter
    def frequency(self, frequency: int) -> None:
        self._require_live()
        if not self._variable_frequency:
            raise AttributeError("Invalid variable_frequency")
        _require_frequency(frequency)
        self._frequency = frequency
        self._update_output()

    def deinit(self) -> None:
        if not self._deinited:
            self.duty_cycle = 0
        super().deinit()

    def _update_output(self) -> None:
        self._set_tone(self._frequency if 0 < self._duty_cycle < 0xFFFF else 0)


def _require_int(value: object) -> None:
    if not isinstance(value, int):
        raise TypeError(f"can't convert {type(value).__name__} to int")


def _require_frequency(frequency: int) -> None:
    _require_int(frequency)
    if not 0 < frequency <= 125_000_000 // 2:
        raise ValueError("Invalid frequency")
