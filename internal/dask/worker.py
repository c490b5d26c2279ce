"""Joins a Dask worker to its gqc worker. The client installs this module on each, and uses its messages too.

A query is one call on each of some workers. The client starts each itself, which is sooner than the scheduler would, and
holds it with a Dask task. While they run, the calls send each other bytes over Dask's connections, and the client
fetches their answers. Between workers of one machine, a connection only says where a large piece lies in the
sender's memory.
"""

from __future__ import annotations

import asyncio
import collections
import contextlib
import ctypes
import json
import mmap
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from typing import IO, Any

import distributed
from distributed.comm.core import connect
from distributed.protocol.serialize import to_serialize

# A message is a line of JSON, and then the buffers whose sizes it lists. message.go has its fields.
Header = dict[str, Any]
Message = tuple[Header, list[bytes]]
Buffer = bytes | memoryview

# As in slots.go. The gqc worker writes to the first half of the slots, and this process to the second.
SLOTS, SLOT_BYTES = 8, 4 << 20


def read_message(source: IO[bytes]) -> Message:
    line = source.readline()
    header = json.loads(line) if line.endswith(b"\n") else None
    buffers = [source.read(size) for size in header.get("sizes", [])] if header else []
    if header is None or [len(b) for b in buffers] != header.get("sizes", []):
        raise EOFError
    return header, buffers


def write_message(target: IO[bytes], header: Header, buffers: Sequence[Buffer] = ()) -> None:
    target.write(json.dumps({**header, "sizes": [len(b) for b in buffers]}).encode() + b"\n")
    target.writelines(buffers)
    target.flush()


class SharedMemory:
    """The slots, in a file that is in no folder, and that goes with the last that has it, however that ends.

    After them comes a count of the links that were lost. Such a link's slots are filled again, while the other
    worker may still be reading them.
    """

    SIZE = 2 * SLOTS * SLOT_BYTES

    def __init__(self) -> None:
        # Conda's Python has no os.memfd_create, and /dev/shm is small in a container.
        create = getattr(ctypes.CDLL(None), "memfd_create", None)
        name, close_on_exec = f"gqc-{secrets.token_hex(16)}", 1
        descriptor = create(name.encode(), close_on_exec) if create else -1
        self.file = os.fdopen(descriptor, "r+b") if descriptor >= 0 else tempfile.TemporaryFile()  # noqa: SIM115
        self.file.truncate(self.SIZE + 8)
        self.view = memoryview(mmap.mmap(self.file.fileno(), 0))
        self.losses = self.view[self.SIZE :].cast("Q")
        self.place = {"path": f"/proc/{os.getpid()}/fd/{self.file.fileno()}", "name": name}

    def slot(self, number: int, length: int) -> memoryview:
        return self.view[(number - 1) * SLOT_BYTES :][:length]

    def refer_to(self, number: int, length: int) -> Header:
        return {**self.place, "offset": (number - 1) * SLOT_BYTES, "length": length, "losses": self.losses[0]}

    @staticmethod
    def is_here(path: str, name: str) -> bool:
        """On another machine the path leads nowhere, or to something of another name."""
        with contextlib.suppress(OSError):
            return os.readlink(path).startswith(f"/memfd:{name}")
        return False

    @classmethod
    def read(cls, target: memoryview, path: str, name: str, offset: int, losses: int, **_: int) -> None:
        """Takes what another worker's refer_to returned."""
        with open(path, "rb", buffering=0) as file:
            is_whole = os.preadv(file.fileno(), [target], offset) == len(target)
            is_current = os.pread(file.fileno(), 8, cls.SIZE) == losses.to_bytes(8, sys.byteorder)
            if not (is_whole and is_current and cls.is_here(f"/proc/self/fd/{file.fileno()}", name)):
                raise OSError("the sender has given the piece up")


def copy_piece(piece: Header, target: memoryview) -> None:
    if "place" in piece:
        SharedMemory.read(target, **piece["place"])
    else:
        target[:] = piece["data"]


def length_of(piece: Header) -> int:
    return int(piece["place"]["length"]) if "place" in piece else len(piece["data"])


def copy_of(piece: Header) -> Buffer:
    data = memoryview(bytearray(length_of(piece)))
    copy_piece(piece, data)
    return data


class Child:
    """A gqc worker. It ends when its input does, and so with this process."""

    def __init__(self, version: str) -> None:
        program = shutil.which(os.environ.get("GQC_WORKER", "gqc"))
        if program is None:
            raise RuntimeError("it has no gqc: install the client's version on its PATH, or name one in GQC_WORKER")
        # Windows passes no files on, so there all bytes take the pipes.
        self.memory = None if sys.platform == "win32" else SharedMemory()
        self.process = self.start(program)
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.free_slots: asyncio.Queue[int] = asyncio.Queue()
        for slot in range(SLOTS + 1, 2 * SLOTS + 1):
            self.free_slots.put_nowait(slot)
        self.ending = ""
        try:
            self.hello = read_message(self.output)[0]
        except (EOFError, ValueError):
            self.hello = {"error": "did not start: see the worker's log, or install the client's version of gqc"}
        if self.hello.get("version") != version:
            self.process.kill()
            self.process.wait()
            mismatch = f"speaks {self.hello.get('version')}, and the client {version}: install the same gqc on both"
            raise RuntimeError(f"its {program} {self.hello.get('error', mismatch)}")

    def start(self, program: str) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        if self.memory is None:
            return subprocess.Popen([program, "worker"], stdin=pipe, stdout=pipe)
        descriptor = self.memory.file.fileno()
        environment = {**os.environ, "GQC_SHARED_MEMORY": str(descriptor)}
        return subprocess.Popen([program, "worker"], stdin=pipe, stdout=pipe, env=environment, pass_fds=[descriptor])

    def listen(self, hear: Callable[[Header, list[bytes]], object]) -> str:
        """Returns how the process ended."""
        try:
            while True:
                hear(*read_message(self.output))
        except EOFError:
            return f"ended with status {self.process.wait()}"
        except Exception as problem:  # such as a library's own printing, after which no message can be found
            self.process.kill()
            self.process.wait()
            return f"gave an answer that cannot be read ({problem!r})"

    def tell(self, header: Header, buffers: Sequence[Buffer] = ()) -> None:
        with contextlib.suppress(OSError):  # listen says how it ended
            write_message(self.input, header, buffers)

    def bytes_of(self, header: Header, buffers: list[bytes]) -> Buffer:
        """Those in a slot are good until it is freed."""
        if buffers or self.memory is None:
            return buffers[0]
        return self.memory.slot(header["slot"], header["length"])

    def free(self, header: Header) -> None:
        if "slot" in header:
            self.tell({"op": "free", "slot": header["slot"]})

    async def give(self, piece: Header) -> None:
        """Waits until the process has room for more."""
        slot = await self.free_slots.get()
        header, length = {**piece["header"], "slot": slot}, length_of(piece)
        if self.ending:
            self.free_slots.put_nowait(slot)
        elif self.memory is None:
            self.tell(header, [piece["data"]])
        else:
            try:
                copy_piece(piece, self.memory.slot(slot, length))
            except OSError:
                self.free_slots.put_nowait(slot)
                raise
            self.tell({**header, "length": length})

    async def end_with(self, worker: distributed.Worker) -> None:
        await worker.finished()
        self.process.terminate()


class Link:
    """One of Dask's connections to another worker, which takes the bytes of all calls in order.

    The other confirms each large piece. Only then is its slot freed, so that a sender cannot run far ahead.
    """

    PATIENCE = 120

    def __init__(self, service: Service, address: str) -> None:
        self.service, self.address = service, address
        self.waiting: asyncio.Queue[Header] = asyncio.Queue()
        self.unconfirmed: collections.deque[Callable[[], None]] = collections.deque()
        self.running = asyncio.create_task(self.run())

    def send(self, header: Header, data: Buffer) -> None:
        self.waiting.put_nowait({"header": header, "data": data})

    def send_large(self, header: Header, data: Buffer, place: Header | None, confirmed: Callable[[], None]) -> None:
        self.unconfirmed.append(confirmed)
        self.waiting.put_nowait({"header": header, "data": to_serialize(data), "place": place, "is_large": True})

    async def flush(self) -> None:
        """Returns once the other worker has all that was sent, or the link is lost."""
        if self.service.links.get(self.address) is not self:
            return
        done = asyncio.Event()
        self.unconfirmed.append(done.set)
        self.waiting.put_nowait({})
        await done.wait()

    async def run(self) -> None:
        comm, memory, is_neighbour = None, self.service.latest_memory(), False
        try:
            comm = await connect(self.address, **self.service.worker.connection_args)
            await comm.write({"op": f"{__name__}_link", "reply": False, "place": memory and memory.place})
            is_neighbour = await asyncio.wait_for(comm.read(), self.PATIENCE)
            async with asyncio.TaskGroup() as group:
                group.create_task(self.write(comm, is_neighbour))
                group.create_task(self.read(comm))
                group.create_task(self.watch())
        except Exception:
            self.service.lose_link(self)
        finally:
            if comm is not None:
                comm.abort()
            if is_neighbour and self.unconfirmed and (memory := self.service.latest_memory()):
                memory.losses[0] += 1
            while self.unconfirmed:
                self.unconfirmed.popleft()()

    async def write(self, comm: Any, is_neighbour: bool) -> None:
        while True:
            piece = await self.waiting.get()
            piece.pop("data" if is_neighbour and piece.get("place") else "place", None)
            await comm.write(piece)

    async def read(self, comm: Any) -> None:
        while True:
            await comm.read()
            self.unconfirmed.popleft()()

    async def watch(self) -> None:
        """A worker that has fallen silent must not keep slots from the others for ever."""
        while True:
            oldest = self.unconfirmed[0] if self.unconfirmed else None
            await asyncio.sleep(self.PATIENCE)
            if self.unconfirmed and self.unconfirmed[0] is oldest:
                raise TimeoutError


class Call:
    """One worker's part of a query. Bytes, fetches and its task may come for it before its start does."""

    def __init__(self) -> None:
        self.child: Child | None = None
        self.addresses: list[str] = []
        self.early: list[tuple[Header, list[Buffer]]] = []
        self.answers: asyncio.Queue[Header] = asyncio.Queue()
        self.is_lost = False
        self.is_held = False
        self.ended = asyncio.Event()

    def tell(self, header: Header, buffers: Sequence[Buffer] = ()) -> None:
        if self.child is None:
            self.early.append((header, list(buffers)))
        else:
            self.child.tell(header, buffers)

    async def receive(self, piece: Header) -> None:
        if "is_large" in piece and self.child is not None:
            await self.child.give(piece)
        else:
            self.tell(piece["header"], [copy_of(piece)])

    def lose(self, reason: str) -> None:
        self.is_lost = True
        self.answers.put_nowait({"error": reason, "lost": True, "last": True})


class Service:
    """All that gqc keeps on one Dask worker. Only child and hold are for threads other than the event loop's."""

    # A call whose task has not come by then has lost its client.
    UNHELD_SECONDS = 600

    def __init__(self, worker: distributed.Worker, version: str) -> None:
        self.worker, self.version, self.loop = worker, version, asyncio.get_running_loop()
        self.starting = threading.Lock()
        self.latest: Child | None = None
        self.calls: dict[str, Call] = {}
        self.ended: collections.deque[str] = collections.deque(maxlen=4096)
        self.links: dict[str, Link] = {}
        worker.handlers.update({f"{__name__}_{op}": getattr(self, op) for op in ("link", "start", "fetch", "stop", "end")})

    def child(self) -> Child:
        with self.starting:
            if self.latest is None or self.latest.process.poll() is not None:
                self.latest = Child(self.version)
                self.worker.loop.add_callback(self.latest.end_with, self.worker)
                threading.Thread(target=self.listen, args=[self.latest], daemon=True).start()
            return self.latest

    def latest_memory(self) -> SharedMemory | None:
        return self.latest.memory if self.latest else None

    def listen(self, child: Child) -> None:
        ending = child.listen(lambda *message: self.loop.call_soon_threadsafe(self.hear, child, *message))
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self.loop.call_soon_threadsafe(self.lose_child, child, ending)

    def lose_child(self, child: Child, ending: str) -> None:
        child.ending = f"worker {self.worker.name}: its gqc worker {ending}: see the worker's log"
        child.free_slots.put_nowait(0)
        for call in self.calls.values():
            if call.child is child:
                call.lose(child.ending)

    def lose_link(self, link: Link) -> None:
        del self.links[link.address]
        for call in self.calls.values():
            if link.address in call.addresses:
                call.lose(f"worker {self.worker.name} has no connection to {link.address}")

    def hear(self, child: Child, header: Header, buffers: list[bytes]) -> None:
        call = self.calls.get(header["id"])
        if header["op"] == "free":
            child.free_slots.put_nowait(header["slot"])
        elif call is None or call.is_lost:
            child.free(header)
        elif header["op"] == "answer":
            call.answers.put_nowait({"data": bytes(child.bytes_of(header, buffers)), "last": "last" in header})
            child.free(header)
        else:
            self.send(child, header, child.bytes_of(header, buffers))

    def send(self, child: Child, header: Header, data: Buffer) -> None:
        unconfirmed = len(header["names"])

        def confirmed() -> None:
            nonlocal unconfirmed
            unconfirmed -= 1
            if unconfirmed == 0:
                child.free(header)

        common = {key: header[key] for key in ("id", "index", "last") if key in header}
        for address, serial in zip(header["names"], header["serials"], strict=True):
            if address not in self.links:
                self.links[address] = Link(self, address)
            piece = {**common, "op": "receive", "count": serial}
            if "slot" in header:
                place = child.memory.refer_to(header["slot"], len(data)) if child.memory else None
                self.links[address].send_large(piece, data, place, confirmed)
            else:
                self.links[address].send(piece, data)

    def call(self, name: str) -> Call:
        """One that has ended takes all that comes for it, and keeps nothing."""
        if name in self.calls:
            return self.calls[name]
        call = Call()
        if name in self.ended:
            call.lose(f"worker {self.worker.name} has ended its task")
        else:
            self.calls[name] = call
            self.loop.call_later(self.UNHELD_SECONDS, self.expire, name)
        return call

    def expire(self, name: str) -> None:
        if name in self.calls and not self.calls[name].is_held:
            self.end(name)

    def end(self, name: str) -> None:
        call = self.call(name)
        if self.calls.pop(name, None) is not None:
            self.ended.append(name)
            call.lose(f"worker {self.worker.name} has ended its task")
            call.tell({"op": "cancel", "id": name})
        call.ended.set()

    async def link(self, comm: Any, place: Header | None) -> None:
        await comm.write(place is not None and SharedMemory.is_here(**place))
        while True:
            try:
                piece = await comm.read()
                if piece:
                    await self.call(piece["header"]["id"]).receive(piece)
            except OSError:
                comm.abort()
                return
            if not piece or "is_large" in piece:
                await comm.write(True)

    async def fetch(self, name: str) -> Header:
        call = self.call(name)
        call.tell({"op": "fetch", "id": name})
        answer = await call.answers.get()
        if answer["last"] and not call.is_lost:
            # The client takes it that nobody needs this worker any more.
            await asyncio.gather(*(self.links[address].flush() for address in call.addresses if address in self.links))
            if call.is_lost:
                answer = call.answers.get_nowait()
        if answer["last"]:
            self.end(name)
        return answer

    def stop(self, name: str) -> None:
        self.call(name).tell({"op": "stop", "id": name})

    async def start(self, name: str, index: int, addresses: list[str], request: bytes) -> None:
        call, child = self.call(name), self.latest
        try:
            if child is None or child.process.poll() is not None:
                child = await asyncio.to_thread(self.child)
        except (RuntimeError, OSError) as problem:
            call.lose(f"worker {self.worker.name}: {problem}")
            return
        if call.is_lost:
            return
        call.child, call.addresses = child, addresses
        if child.ending:
            call.lose(child.ending)
        call.tell({"op": "call", "id": name, "index": index, "names": addresses}, [request])
        for message, buffers in call.early:
            call.tell(message, buffers)
        call.early.clear()

    def hold(self, name: str, index: int) -> None:
        """A task waits for its call. If it kept its thread, only so many queries could run."""
        distributed.secede()
        asyncio.run_coroutine_threadsafe(self.watch(name, index), self.loop).result()

    async def watch(self, name: str, index: int) -> None:
        """Ends the call if the client has cancelled its task, or has gone away."""
        call = self.call(name)
        call.is_held = True
        try:
            while name in self.calls and self.is_wanted((name, index)):
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(call.ended.wait(), 0.1)
        finally:
            self.end(name)

    def is_wanted(self, key: tuple[str, int]) -> bool:
        task = self.worker.state.tasks.get(key)
        return task is not None and task.state != "cancelled" and self.worker.status.name in ("running", "paused")


async def describe(worker: distributed.Worker, version: str, paths: list[str]) -> Header:
    if __name__ not in vars(worker):
        vars(worker)[__name__] = Service(worker, version)

    def look() -> Header:
        for path in paths:
            if not os.access(path, os.R_OK):
                return {"problem": f"it cannot read {path}: workers must see the client's files at the same paths"}
        try:
            return dict(vars(worker)[__name__].child().hello["worker"])
        except (RuntimeError, OSError) as problem:
            return {"problem": str(problem)}

    found = await asyncio.to_thread(look)
    return {**found, "name": str(worker.name), "address": worker.address, "pid": os.getpid()}
