"""Runs one Dask scheduler or worker, whose only port takes the cluster's certificate and no other.

Its settings are the first line of its input, and server.go has their fields. It prints its address once it
listens. It stops when its input ends, unless a second line has told it to go on alone.

A worker runs in a child process where there is fork, and is started again if that dies.
"""

from __future__ import annotations

import asyncio
import contextlib
import json
import os
import select
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import dask.config
import distributed
from distributed.comm.addressing import get_address_host, get_address_host_port
from distributed.utils import get_ip

Settings = dict[str, Any]


class WithoutHTTP:
    """Even with its dashboard off, Dask serves logs, tasks and metrics over HTTP to anyone."""

    def start_http_server(self, *_: Any, **__: Any) -> None:
        pass


class Scheduler(WithoutHTTP, distributed.Scheduler):
    pass


class Worker(WithoutHTTP, distributed.Worker):
    reason_to_close = ""

    async def close(self, *args: Any, **options: Any) -> Any:
        self.reason_to_close = self.reason_to_close or options.get("reason", "worker-close")
        return await super().close(*args, **options)

    async def should_be_replaced(self) -> bool:
        """Dask closes a worker that meets a fault of Dask's own, and counts on a nanny. That would need another port."""
        is_fault = self.reason_to_close.endswith(("fail-hard", "heartbeat-error", "connection-broken"))
        return is_fault and await asyncio.to_thread(is_listening, self.scheduler.address)


def is_listening(address: str) -> bool:
    try:
        socket.create_connection(get_address_host_port(address), timeout=10).close()
    except OSError:
        return False
    return True


def new_server(settings: Settings) -> Scheduler | Worker:
    certificate, key = settings["credentials"]["certificate"], settings["credentials"]["key"]
    security = distributed.Security(
        require_encryption=True,
        tls_ca_file=certificate,
        tls_scheduler_cert=certificate,
        tls_scheduler_key=key,
        tls_worker_cert=certificate,
        tls_worker_key=key,
    )
    if "scheduler" in settings:
        return Worker(
            settings["scheduler"],
            # The interface through which it reaches the scheduler. By default Dask listens on all.
            host=get_ip(get_address_host(settings["scheduler"])),
            security=security,
            dashboard=False,
            name=settings.get("name"),
            nthreads=2,
            memory_limit=settings["memory_limit"],
            death_timeout=settings["timeout"],
        )
    interface = settings.get("interface")
    host = None if interface else "127.0.0.1"
    return Scheduler(security=security, dashboard=False, protocol="tls", interface=interface, host=host, port=0)


def allow_many_connections() -> None:
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def watch_input(stop: Callable[[], object]) -> None:
    # Unbuffered, since Python cannot exit while a thread holds the lock of sys.stdin.
    if not os.read(0, 1):
        stop()


async def serve(settings: Settings, announce: Callable[[str], object]) -> None:
    loop, stopped = asyncio.get_running_loop(), asyncio.Event()

    def stop(*_: object) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed already
            loop.call_soon_threadsafe(stopped.set)

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    threading.Thread(target=watch_input, args=[stop], daemon=True).start()
    while not stopped.is_set():
        async with new_server(settings) as server:
            if server.services:
                sys.exit(f"this version of Dask opened a port for {', '.join(server.services)} that gqc cannot guard")
            announce(server.address)
            endings = [asyncio.create_task(server.finished()), asyncio.create_task(stopped.wait())]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        if not isinstance(server, Worker) or not await server.should_be_replaced():
            return
        print(f"starting another worker after {server.reason_to_close}", file=sys.stderr)


def supervise(scheduler: str) -> None:
    """Returns in a child, and again in another each time that one dies. A fork has Dask imported already.

    A child's input is a pipe from this process, so that it stops when this one is stopped or killed.
    """
    quick_deaths, most_quick_deaths, quick_seconds = 0, 5, 10
    is_released = is_stopping = False
    while True:
        child_input, to_child = os.pipe()
        from_child, child_end = os.pipe()
        began, pid = time.monotonic(), os.fork()
        if pid == 0:
            os.dup2(child_input, 0)
            for descriptor in child_input, to_child, from_child:
                os.close(descriptor)
            return
        os.close(child_input)
        os.close(child_end)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            while not is_stopping:
                watched = [from_child] if is_released else [from_child, 0]
                readable, _, _ = select.select(watched, [], [])
                if 0 not in readable:  # so the child has ended
                    break
                is_released = bool(os.read(0, 1))
                is_stopping = not is_released
        except KeyboardInterrupt:
            is_stopping = True
        os.close(to_child)
        os.close(from_child)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        # One that fails by itself would fail again, unless it met its predecessor, whom the scheduler has yet to forget.
        if is_stopping or status == 0 or (status > 0 and quick_deaths == 0) or not is_listening(scheduler):
            sys.exit(min(abs(status), 1))
        quick_deaths = quick_deaths + 1 if time.monotonic() - began < quick_seconds else 1
        if quick_deaths > most_quick_deaths:
            time.sleep(2)
        print(f"starting another worker, since one ended with status {status}", file=sys.stderr, flush=True)


def remove_scheduler_file(settings: Settings) -> None:
    """Leaves alone a file that another cluster has written at that path since."""
    with contextlib.suppress(OSError, ValueError):
        with open(settings["file"]) as file:
            text = file.read()
        if not text or json.loads(text).get("credentials") == settings["credentials"]:
            os.remove(settings["file"])


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    output = os.dup(1)
    os.dup2(2, 1)  # or a stray print would be taken for the address

    def announce(address: str) -> None:
        with contextlib.suppress(BrokenPipeError):  # nobody listens for a replacement's
            os.write(output, f"{address}\n".encode())

    # Dask's profiler wakes a hundred times a second, for a dashboard that is not there.
    dask.config.set({"temporary-directory": settings["scratch"], "distributed.worker.profile.enabled": False})
    allow_many_connections()
    if "scheduler" in settings and sys.platform != "win32":
        supervise(settings["scheduler"])
    try:
        asyncio.run(serve(settings, announce))
    finally:
        if "file" in settings:
            remove_scheduler_file(settings)


if __name__ == "__main__":
    main()
