"""Keeps the failure of one TLS connection from breaking another. It runs before shim.py and server.py.

With OpenSSL 3.4 or later, Python leaves a failed write in OpenSSL's queue of errors, which is the thread's. The next
connection to wait for bytes is then given that error: https://github.com/python/cpython/issues/148594. So a cancelled
query could cut a worker off from its scheduler.
"""

import contextlib
import ssl
from collections.abc import Callable
from typing import Any


def clear_errors() -> None:
    """Python has no call for this, but does it when it refuses a list of ciphers."""
    with contextlib.suppress(ssl.SSLError):
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).set_ciphers("none")


def leaving_no_error(method: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **options: Any) -> Any:
        try:
            return method(*args, **options)
        except OSError as problem:
            if not isinstance(problem, ssl.SSLError):
                clear_errors()
            raise

    return call


class Socket(ssl.SSLSocket):
    """Has the methods through which Dask's connections reach OpenSSL."""

    do_handshake = leaving_no_error(ssl.SSLSocket.do_handshake)
    read = leaving_no_error(ssl.SSLSocket.read)
    send = leaving_no_error(ssl.SSLSocket.send)


ssl.SSLContext.sslsocket_class = Socket
