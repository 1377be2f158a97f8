"""The names that start-up interns for the lazy chunks."""

from minesweeper_desktop.deploy.compiler import compile_module
from minesweeper_desktop.deploy.firmware import collect_program_files
from minesweeper_desktop.deploy.name_table import add_lazy_names, list_names

# The board's table of names grows by 4 KB at the 621st. About 150 of the firmware's are built in,
# and it makes about 50 more at start-up, so this leaves 20 for strings of one character.
MAX_NAME_COUNT = 700


def test_the_host_gains_the_paths_and_the_names_that_no_resident_file_has():
    long_name = "x" * 70
    sources = {
        "main.mpy": "shared_name = 1",
        "host.mpy": "host_name = 2",
        "lazy.mpy": f"lazy_name = shared_name + host_name + {long_name}",
    }
    files = {path: compile_module(path, source.encode()) for path, source in sources.items()}
    patched = add_lazy_names(files, "host.mpy", ["host.mpy", "lazy.mpy"])
    new_names = [b"host.mpy", b"lazy", b"lazy.mpy", b"lazy_name", long_name.encode()]
    assert list_names(patched) == [b"host", b"host_name", *new_names]
    assert patched.endswith(files["host.mpy"].partition(b"host_name\0")[2])


def test_the_firmware_has_few_enough_names():
    files = collect_program_files(precompile=True)
    names = {name for path in files if path.endswith(".mpy") for name in list_names(files[path])}
    assert len(names) <= MAX_NAME_COUNT
