"""Supplies the pinned WebAssembly build of MicroPython, from the npm registry or the cache."""

import tarfile

import platformdirs
import pooch  # type: ignore[import-untyped]

# The tests keep these equal to package-lock.json, which pins the interpreter that they run on.
VERSION = "1.27.0"
SHA512 = (
    "0e75f1e04ab182479a1444ab4b7b8aacbee62cc9389914ddd2633368e7771d44"
    "a265438013bb75d6e2e78dfddfb45f3b376c66e249c79d610a7152b82182140c"
)
_PACKAGE = "micropython-webassembly-pyscript"
_URL = f"https://registry.npmjs.org/@micropython/{_PACKAGE}/-/{_PACKAGE}-{VERSION}.tgz"
# Not every static host serves .mjs as JavaScript.
_NAMES_BY_MEMBER = {
    "package/micropython.mjs": "micropython.js",
    "package/micropython.wasm": "micropython.wasm",
}


class InterpreterError(Exception):
    """The message names the missing file, and where to put it."""


def read_interpreter_files(url: str = _URL) -> dict[str, bytes]:
    path = platformdirs.user_cache_path("minesweeper") / url.rpartition("/")[2]
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, f"sha512:{SHA512}", path.name, path.parent)
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong" if "SHA512" in str(error) else type(error).__name__
        raise InterpreterError(
            f"the site needs MicroPython {VERSION} for WebAssembly, and the download failed "
            f"({cause}). Download {url} elsewhere, and save it as {path}"
        ) from error
    with tarfile.open(path) as archive:
        return {
            name: file.read()
            for member, name in _NAMES_BY_MEMBER.items()
            if (file := archive.extractfile(member))
        }
