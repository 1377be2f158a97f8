"""Desktop tools: the virtual board, terminal handheld, deploy, emulator and benchmarks."""
