"""Steps the runtime for ever."""

from time import sleep

from adafruit_ticks import ticks_diff, ticks_ms

from minesweeper.runtime import Runtime

_IDLE_SLEEP_SECONDS = 0.002


def run_main_loop(runtime: Runtime) -> None:
    last_ticks = ticks_ms()
    while True:
        ticks = ticks_ms()
        if not runtime.run_step(ticks_diff(ticks, last_ticks)):
            sleep(_IDLE_SLEEP_SECONDS)
        last_ticks = ticks
