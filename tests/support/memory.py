"""The memory budget, which docs/performance.md explains."""

# Live heap on CircuitPython while playing hard, after every screen has been visited.
MAX_LIVE_BYTES = 75 * 1024
# An allowance for what the emulator reports in that state, above the lowest report of the
# WebAssembly interpreter. That report is the higher of the two, and varies by seed. So this catches
# only large growth, and `test_random_input_keeps_the_memory_budget` decides.
WASM_OFFSET_BYTES = 500
