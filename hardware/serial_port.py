"""The USB serial port, which never blocks. `print` would, on a host that is not reading."""

import usb_cdc

# Texts are queued for a host that is absent or not reading, and the oldest are dropped first.
_MAX_QUEUED_TEXTS = 100
# Terminal programs discard what arrives while they are still opening the port.
_SETTLE_MS = 200


class SerialPort:
    def __init__(self) -> None:
        self._serial = usb_cdc.console
        self._tx_queue: list[bytes] = []
        self._connected_ms = 0
        self.is_connected = False
        if self._serial:
            self._serial.timeout = 0
            self._serial.write_timeout = 0

    def write_text(self, text: str) -> None:
        if len(self._tx_queue) >= _MAX_QUEUED_TEXTS:
            self._tx_queue.pop(0)
        self._tx_queue.append(text.replace("\n", "\r\n").encode())

    def poll_host(self, elapsed_ms: int) -> None:
        """Update `is_connected`, and send as much text as the host accepts now."""
        serial = self._serial
        if not serial or not serial.connected:
            self._connected_ms = 0
            self.is_connected = False
        elif not self.is_connected:
            self._connected_ms += elapsed_ms
            self.is_connected = self._connected_ms >= _SETTLE_MS
        else:
            tx_queue = self._tx_queue
            while tx_queue:
                tx_queue[0] = tx_queue[0][serial.write(tx_queue[0]) or 0 :]
                if tx_queue[0]:
                    break
                tx_queue.pop(0)

    def read_byte(self) -> "int | None":
        """Return the next byte, or None. Input waits for the queue to empty, which bounds it."""
        serial = self._serial
        if serial and not self._tx_queue and serial.in_waiting:
            data = serial.read(1)
            return data[0] if data else None
        return None
