"""Minesweeper for an 8×8 NeoPixel handheld: creates the drivers and runs the game on them."""

from hardware.fault_handler import FaultHandler
from hardware.memory import ModuleUnloader
from hardware.panel import Panel
from hardware.settings import Settings

with FaultHandler() as fault_handler:
    setup_unloader = ModuleUnloader()
    settings = Settings()
    panel = Panel(settings)
    fault_handler.show_splash(panel)
    settings.raise_errors()
    # The game then takes the parser's memory, which would otherwise be left in fragments.
    setup_unloader.reclaim_memory()

    # These load while the splash is on show.
    import random

    import microcontroller

    from hardware.devices import Devices
    from hardware.main_loop import run_main_loop
    from minesweeper.game.prefetcher import BoardPrefetcher
    from minesweeper.runtime import Runtime
    from minesweeper.storage.store import Store

    devices = Devices(settings, panel, fault_handler.serial_port)
    board_source = BoardPrefetcher(random, settings.seed)
    while True:
        store = Store(
            microcontroller.nvm,
            devices.hold_up_sensor.can_erase,
            devices.nvm_erases_on_write,
            defers_compaction=True,
        )
        try:
            session = store.open_session(board_source, fault_handler.is_saved_game_trusted)
            store.records.is_enabled = settings.keeps_records
            runtime = Runtime(session, store, devices, store.notice, store.is_first_run)
            run_main_loop(runtime)
        except Exception as error:
            # The error may be a full heap, so the screens and the console go before the report.
            runtime = session = None  # type: ignore[assignment]
            devices.reclaim_memory()
            devices.reset_outputs()
            fault_handler.report_failure(error, store.log_size)
