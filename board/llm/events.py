"""Splits a stream of server-sent events into their data."""


class DataLines:
    """Both APIs put an event's data on one line, so comments and event names are skipped."""

    def __init__(self) -> None:
        self._unread = b""

    def feed(self, chunk: bytes) -> list[str]:
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        return [line[5:].decode(errors="replace") for line in lines if line.startswith(b"data:")]
