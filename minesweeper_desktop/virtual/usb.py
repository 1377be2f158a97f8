"""`usb_cdc.console` and `print`, and the computer at the other end of the cable."""

from __future__ import annotations

from .clock import Clock

FIFO_SIZE = 256
_PACKET_SIZE = 64
_FRAME_MICROSECONDS = 1000
_CTRL_C = b"\x03"


class SerialHost:
    """`connected`: a program has the port open. `reading`: it also takes what arrives."""

    def __init__(self) -> None:
        self.connected = True
        self.reading = True
        self.unsent = b""
        self.received = bytearray()


class Console:
    """`usb_cdc.Serial`. A reading host takes one FIFO's worth in each millisecond."""

    def __init__(self, host: SerialHost, clock: Clock) -> None:
        self.timeout: float | None = None
        self.write_timeout: float | None = None
        self._host = host
        self._clock = clock
        self._incoming = b""
        self._outgoing = b""
        self._frame = 0
        self._sent_in_frame = 0

    @property
    def connected(self) -> bool:
        return self._host.connected

    @property
    def in_waiting(self) -> int:
        return len(self._incoming)

    def read(self, size: int) -> bytes:
        deadline_us = self._get_deadline(self.timeout)
        data = b""
        while True:
            missing_count = size - len(data)
            data += self._incoming[:missing_count]
            self._incoming = self._incoming[missing_count:]
            self.transfer_data()
            self._clock.deliver_interrupt()
            if len(data) == size or not self._wait_one_frame(deadline_us):
                return data

    def readinto(self, buffer: bytearray | memoryview) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def write(self, data: bytes | bytearray | memoryview | str) -> int:
        raw = data.encode() if isinstance(data, str) else bytes(data)
        return self._write_bytes(raw, self.write_timeout)

    def print(self, *values: object, sep: str = " ", end: str = "\n") -> None:
        """The built-in `print`: it ignores `write_timeout`, and is silent without a host."""
        text = sep.join([str(value) for value in values]) + end
        if self._host.connected:
            self._write_bytes(text.replace("\r\n", "\n").replace("\n", "\r\n").encode(), None)

    def transfer_data(self) -> None:
        """Move what fits in each direction, as the USB stack does in the background."""
        host = self._host
        if self._outgoing and host.connected and host.reading:
            host.received.extend(self._outgoing)
            self._sent_in_frame += len(self._outgoing)
            self._outgoing = b""
        # Ctrl-C is queued like any byte, so a full FIFO blocks it.
        while host.unsent and len(self._incoming) + _PACKET_SIZE <= FIFO_SIZE:
            packet, host.unsent = host.unsent[:_PACKET_SIZE], host.unsent[_PACKET_SIZE:]
            self._incoming += packet
            if _CTRL_C in packet:
                self._incoming = b""
                self._clock.interrupted = True

    def _write_bytes(self, data: bytes, timeout: float | None) -> int:
        self._clock.require_power()
        deadline_us = self._get_deadline(timeout)
        written = 0
        while self._host.connected:
            frame = self._clock.now // _FRAME_MICROSECONDS
            if frame != self._frame:
                self._frame, self._sent_in_frame = frame, 0
            free_size = max(0, FIFO_SIZE - len(self._outgoing) - self._sent_in_frame)
            accepted = data[written : written + free_size]
            self._outgoing += accepted
            written += len(accepted)
            self.transfer_data()
            if written == len(data) or not self._wait_one_frame(deadline_us):
                return written
        # While the port is closed, TinyUSB overwrites the oldest bytes rather than refuse more.
        self._outgoing = (self._outgoing + data[written:])[-FIFO_SIZE:]
        return len(data)

    def _get_deadline(self, timeout: float | None) -> int | None:
        if timeout is None or timeout < 0:
            return None
        return self._clock.now + round(timeout * 1_000_000)

    def _wait_one_frame(self, deadline_us: int | None) -> bool:
        if deadline_us is not None and self._clock.now >= deadline_us:
            return False
        self._clock.wait_until(self._clock.now + _FRAME_MICROSECONDS)
        return True
