"""Reads the self-test's results from nvm, without the store, which loads only after first light.

They are the last valid record of type 6 (see docs/saves.md): words in the form KEY=value.
"""

from binascii import crc32

import microcontroller

_RECORD_START = b"\xaf\x06"
_CRC_SEED = 2
_SECTOR_SIZE = 4096


def read_calibration() -> dict[str, str]:
    nvm = microcontroller.nvm
    sector = nvm[0:_SECTOR_SIZE] if nvm is not None and len(nvm) >= _SECTOR_SIZE else b""
    start = sector.rfind(_RECORD_START, 0, _SECTOR_SIZE - 4)
    while start >= 0:
        payload_end = start + 4 + (sector[start + 2] | (sector[start + 3] & 1) << 8)
        end = payload_end + -payload_end % 4
        if crc32(sector[start:end], _CRC_SEED).to_bytes(4, "little") == sector[end : end + 4]:
            tokens = bytes(sector[start + 4 : payload_end]).decode().split()
            return {word.partition("=")[0]: word.partition("=")[2] for word in tokens}
        start = sector.rfind(_RECORD_START, 0, start)
    return {}
