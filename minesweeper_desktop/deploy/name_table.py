"""Has the board intern the names of all lazy chunks at start-up.

It never frees a name. One that is first seen while a large screen is open lands high in the heap,
and splits the free space for good. The format is that of py/persistentcode.c.
"""

from collections.abc import Collection, Mapping
from io import BytesIO

_HEADER_SIZE = 4


def add_lazy_names(
    files: Mapping[str, bytes], host_path: str, lazy_paths: Collection[str]
) -> bytes:
    """Return the .mpy at `host_path`, plus the names of `lazy_paths` that no other file has."""
    # Importing a module interns its path, as `__file__`.
    names = {name for path in lazy_paths for name in [path.encode(), *list_names(files[path])]}
    names.difference_update(*(list_names(files[path]) for path in files if path not in lazy_paths))
    file = BytesIO(files[host_path])
    header, name_count, object_count = file.read(_HEADER_SIZE), _read_uint(file), _read_uint(file)
    start = file.tell()
    new_names = sorted(names.difference(_read_names(file, name_count)))
    return b"".join(
        [
            header + _encode_uint(name_count + len(new_names)) + _encode_uint(object_count),
            files[host_path][start : file.tell()],
            *(_encode_uint(len(name) << 1) + name + b"\0" for name in new_names),
            file.read(),
        ]
    )


def list_names(data: bytes) -> list[bytes]:
    """Return the names that a .mpy file spells out."""
    file = BytesIO(data[_HEADER_SIZE:])
    name_count, _ = _read_uint(file), _read_uint(file)
    return _read_names(file, name_count)


def _read_names(file: BytesIO, name_count: int) -> list[bytes]:
    names = []
    for _ in range(name_count):
        length, is_built_in = divmod(_read_uint(file), 2)
        if not is_built_in:
            names.append(file.read(length + 1)[:-1])
    return names


def _read_uint(file: BytesIO) -> int:
    """Seven bits a byte, highest first. A set top bit means that more follow."""
    value = 0
    while (byte := file.read(1)[0]) & 0x80:
        value = (value | byte & 0x7F) << 7
    return value | byte


def _encode_uint(value: int) -> bytes:
    data = [value & 0x7F]
    while value := value >> 7:
        data.insert(0, value & 0x7F | 0x80)
    return bytes(data)
