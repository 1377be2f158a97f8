"""The computer at the other end of the emulated USB serial port."""

from rp2040py.rp2040 import RP2040
from rp2040py.usb.cdc import USBCDC


class UsbSerialHost:
    """Sends a packet only when the board requests one and there is data.

    rp2040py's own host answers with empty packets when it has no data. That interrupts the
    chip continuously, which a real host does not, and would slow the firmware that is measured.
    """

    def __init__(self, chip: RP2040) -> None:
        self._usb = chip.usb_ctrl
        self._tx_buffer = bytearray()
        self._rx_buffer = bytearray()
        self._requested_size = 0
        self._port = USBCDC(self._usb)
        self._port.on_serial_data = self._rx_buffer.extend
        self._usb.on_endpoint_read = self._on_endpoint_read
        self._usb.on_reset = self._on_reset

    def send_bytes(self, data: bytes) -> None:
        self._tx_buffer += data
        if self._tx_buffer and self._requested_size:
            packet = bytes(self._tx_buffer[: self._requested_size])
            del self._tx_buffer[: self._requested_size]
            self._requested_size = 0
            self._usb.endpoint_read_done(self._port._out_endpoint, packet)

    def receive_bytes(self) -> bytes:
        data = bytes(self._rx_buffer)
        self._rx_buffer.clear()
        return data

    def _on_endpoint_read(self, endpoint: int, size: int) -> None:
        if endpoint == self._port._out_endpoint:
            self._requested_size = size
            self.send_bytes(b"")

    def _on_reset(self) -> None:
        self._requested_size = 0
        self._port.reset()
