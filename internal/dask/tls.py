"""Mends how Python and Tornado treat a TLS connection that its peer has closed. It runs before shim.py and server.py."""

import contextlib
import ssl
from collections.abc import Callable
from typing import Any

from tornado.iostream import IOStream, StreamClosedError


def clearing_errors(method: Callable[..., Any]) -> Callable[..., Any]:
    """Keeps the failure of one connection from breaking another, such as a worker's to its scheduler.

    With OpenSSL 3.4 or later, Python leaves a failed write in the thread's queue of OpenSSL errors. The next connection
    to wait for bytes is then given that error: https://github.com/python/cpython/issues/148594.
    """

    def call(*args: Any, **options: Any) -> Any:
        try:
            return method(*args, **options)
        except OSError as problem:
            if not isinstance(problem, ssl.SSLError):  # for those, Python has cleared the queue
                clear_openssl_errors()
            raise

    return call


def clear_openssl_errors() -> None:
    """Python has no call for this, but does it when it refuses a list of ciphers."""
    with contextlib.suppress(ssl.SSLError):
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).set_ciphers("none")


class Socket(ssl.SSLSocket):
    do_handshake = clearing_errors(ssl.SSLSocket.do_handshake)
    read = clearing_errors(ssl.SSLSocket.read)
    send = clearing_errors(ssl.SSLSocket.send)


def unless_closed(start_tls: Callable[..., Any]) -> Callable[..., Any]:
    """Tornado raises a ValueError if the peer went just after it accepted. Only an OSError counts as a lost worker."""

    def call(stream: IOStream, *args: Any, **options: Any) -> Any:
        if stream.closed():
            raise StreamClosedError(stream.error)
        return start_tls(stream, *args, **options)

    return call


ssl.SSLContext.sslsocket_class = Socket
IOStream.start_tls = unless_closed(IOStream.start_tls)  # type: ignore[method-assign]
