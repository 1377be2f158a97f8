"""The pins: their names, their owners and what is wired to them."""

from __future__ import annotations

PIN_COUNT = 30
FIRST_ADC_PIN = 26
_RESTING_VOLTAGE = 32768


def _parse_pin_numbers(gp_count: int, aliases: str) -> dict[str, int]:
    pairs = [alias.split("=") for alias in aliases.split()]
    pairs += [[f"GP{number}", str(number)] for number in range(gp_count)]
    return {name: int(number) for name, number in pairs}


_ANALOG = "GP26_A0=26 GP27_A1=27 GP28_A2=28 A0=26 A1=27 A2=28 A3=29 "
_PICO = _parse_pin_numbers(29, _ANALOG + "SMPS_MODE=23 VBUS_SENSE=24 LED=25 VOLTAGE_MONITOR=29")
# GPIO 23 to 25 belong to the radio.
_PICO_W = {name: number for name, number in _PICO.items() if not 23 <= number <= 25}
_FEATHER = (
    "A0=26 A1=27 A2=28 A3=29 D24=24 D25=25 D0=1 RX=1 D1=0 TX=0 SDA=2 SCL=3 D9=9 D10=10 D11=11 "
    "D12=12 D13=13 LED=13 "
)
# By board ID, from ports/raspberrypi/boards/*/pins.c.
PIN_NUMBERS = {
    "raspberry_pi_pico": _PICO,
    "raspberry_pi_pico2": _PICO,
    "raspberry_pi_pico_w": _PICO_W,
    "raspberry_pi_pico2_w": _PICO_W,
    "adafruit_feather_rp2040": _parse_pin_numbers(
        0, _FEATHER + "SCK=18 MOSI=19 MISO=20 D4=6 D5=7 D6=8 BUTTON=4 BOOT=4 NEOPIXEL=16"
    ),
    "adafruit_feather_rp2040_prop_maker": _parse_pin_numbers(
        0,
        _FEATHER + "SCK=14 MOSI=15 MISO=8 D4=4 NEOPIXEL=4 D5=5 D6=6 D7=7 BUTTON=7 BOOT=7 "
        "I2S_DATA=16 I2S_BIT_CLOCK=17 I2S_WORD_SELECT=18 EXTERNAL_BUTTON=19 EXTERNAL_SERVO=20 "
        "EXTERNAL_NEOPIXELS=21 ACCELEROMETER_INTERRUPT=22 EXTERNAL_POWER=23",
    ),
    "waveshare_rp2040_zero": _parse_pin_numbers(30, _ANALOG + "GP29_A3=29 TX=0 RX=1 NEOPIXEL=16"),
}

# A Pico's pin prints as the first of its names in that file.
_PRIMARY_NAMES = {
    23: "SMPS_MODE",
    24: "VBUS_SENSE",
    25: "LED",
    26: "GP26_A0",
    27: "GP27_A1",
    28: "GP28_A2",
    29: "A3",
}


class Pin:
    """`microcontroller.Pin`, with a switch to ground and a voltage source attached."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.name = _PRIMARY_NAMES.get(number, f"GP{number}")
        self.claimed = False
        self.grounded = False
        self.is_driven_high = False
        self.voltage = _RESTING_VOLTAGE

    def __repr__(self) -> str:
        return "board." + self.name


def require_free(pin: object) -> None:
    if not isinstance(pin, Pin):
        raise TypeError(f"pin must be of type Pin, not {type(pin).__name__}")
    if pin.claimed:
        raise ValueError(f"{pin.name} in use")


class PinOwner:
    """Holds pins from construction until `deinit`."""

    def __init__(self, pins: list[Pin]) -> None:
        for pin in pins:
            require_free(pin)
        for pin in pins:
            pin.claimed = True
        self._pins = pins
        self._deinited = False

    def deinit(self) -> None:
        if not self._deinited:
            self._deinited = True
            for pin in self._pins:
                pin.claimed = False

    def _require_live(self) -> None:
        if self._deinited:
            raise ValueError(
                "Object has been deinitialized and can no longer be used. Create a new object."
            )

    def __enter__(self) -> PinOwner:
        return self

    def __exit__(self, *exception: object) -> None:
        self.deinit()
