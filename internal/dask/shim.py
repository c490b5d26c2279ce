"""Joins a gqc client to Dask. It installs worker.py on the workers, so that they need nothing of gqc's but the program."""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
import os
import signal
import sys
import types
from collections.abc import Awaitable, Callable
from typing import IO, Any

import distributed
from dask.highlevelgraph import HighLevelGraph, MaterializedLayer
from dask.task_spec import Task

Header = dict[str, Any]
Message = tuple[Header, list[bytes]]

# Dask sends these three functions to the workers by value.


def load(name: str, source: str) -> Any:
    if name not in sys.modules:
        sys.modules[name] = types.ModuleType(name)
        exec(compile(source, "worker.py", "exec"), vars(sys.modules[name]))
    return sys.modules[name]


async def describe(name: str, source: str, version: str, paths: list[str], dask_worker: distributed.Worker) -> Any:
    return await load(name, source).describe(dask_worker, version, paths)


def hold(module: str, name: str, index: int) -> None:
    vars(distributed.get_worker())[module].hold(name, index)


def security_of(header: Header) -> distributed.Security:
    """Without credentials from the scheduler file, Dask's own configuration applies."""
    if "credentials" in header:
        certificate, key = header["credentials"]["certificate"], header["credentials"]["key"]
        return distributed.Security(
            require_encryption=True, tls_ca_file=certificate, tls_client_cert=certificate, tls_client_key=key
        )
    configured = distributed.Security()
    if header["address"].startswith("tls://") and not configured.get_tls_config_for_role("client")["cert"]:
        raise RuntimeError("it needs credentials: give its --scheduler-file, or set Dask's distributed.comm.tls")
    return configured


LOST_SCHEDULER = "the connection to the cluster's scheduler was lost"


class Watchdog:
    """Notices a cluster that cannot finish its work, for which Dask would wait for ever.

    It looks once a second, and counts its looks, so that a time when this process was busy counts as one.
    """

    def __init__(self, client: Any, timeout: float) -> None:
        self.client = client
        self.patience = int(min(max(timeout, 5), 60))

    async def find_trouble(self, is_waiting: Callable[[], bool], show: Callable[[list[Header]], Any]) -> str:
        last, repeats = None, 0
        while True:
            await asyncio.sleep(1)
            if not is_waiting():
                last = None
                continue
            workers = await self.ask_for_workers()
            if isinstance(workers, str):
                return workers
            await show(workers)
            state = stalled_state(workers)
            repeats = repeats + 1 if state is not None and state == last else 0
            last = state
            # A worker that is being restarted takes a few seconds to come back.
            if not workers and repeats >= min(self.patience, 10):
                return "the cluster has no workers left: see their logs for why they ended"
            if repeats >= self.patience:
                return "Dask has paused every worker for want of memory: raise their --dask-memory-limit"

    async def ask_for_workers(self) -> list[Header] | str:
        """Returns what the scheduler knows of each, or what is wrong with the scheduler."""
        if self.client.status != "running":
            return LOST_SCHEDULER
        question = asyncio.ensure_future(self.client.scheduler.identity(n_workers=-1))
        for _ in range(self.patience):
            await asyncio.wait([question], timeout=1)
            problem = question.exception() if question.done() else None
            if problem and isinstance(problem.__cause__, TimeoutError):  # a new connection was not answered either
                break
            if problem or self.client.status != "running":
                return LOST_SCHEDULER
            if question.done():
                return [{**worker, "address": address} for address, worker in question.result()["workers"].items()]
        return f"the cluster's scheduler has not answered for {self.patience} seconds"


def stalled_state(workers: list[Header]) -> list[int] | None:
    """Returns None unless all workers are paused and idle. It is then what each holds, which changes while they spill."""
    if any(w["status"] != "paused" or w["metrics"].get("task_counts", {}).get("executing") for w in workers):
        return None
    return [w["metrics"].get("managed_bytes", 0) for w in workers]


class Calls:
    """A query's tasks, one on each of some workers."""

    def __init__(self, name: str, addresses: list[str]) -> None:
        self.name, self.addresses = name, addresses
        self.starting: asyncio.Task[None] | None = None
        self.futures: list[distributed.Future[None]] = []
        # A worker's loss is set as a result, in the form of an answer.
        self.lost: asyncio.Future[Header] = asyncio.get_running_loop().create_future()
        self.unfinished = set(addresses)

    def lose(self, reason: str) -> None:
        if not self.lost.done():
            self.lost.set_result({"error": reason, "lost": True})

    async def check(self, workers: list[Header]) -> None:
        running = {worker["address"] for worker in workers if worker["status"] == "running"}
        if running or not workers:  # else the watchdog has more to say
            for address in self.unfinished - running:
                self.lose(f"the worker at {address} has left the cluster, or was paused")
        for future in list(self.futures):
            if future.status == "error":
                self.lose(str(await future.exception()))


class Bridge:
    """Answers the gqc client. Each op is a method."""

    def __init__(self, target: IO[bytes], source: str) -> None:
        self.target, self.source = target, source
        self.messages = load("gqc_messages", source)
        self.client: Any = None
        self.version = self.module = ""
        # Workers that can run queries, by their addresses, and those of them that this process can connect to.
        self.known: dict[str, Header] = {}
        self.reachable: set[str] = set()
        self.calls: dict[str, Calls] = {}
        self.running: dict[str, asyncio.Task[None]] = {}
        self.watching: asyncio.Task[None] | None = None

    async def serve(self, source: IO[bytes]) -> None:
        with contextlib.suppress(EOFError):
            while True:
                header, buffers = await asyncio.to_thread(self.messages.read_message, source)
                if header["op"] != "cancel":
                    self.begin(header, buffers)
                elif header["id"] in self.running:
                    self.running[header["id"]].cancel()
        for task in list(self.running.values()):
            if not task.cancelling():
                task.cancel()
        await asyncio.gather(*self.running.values(), return_exceptions=True)
        await asyncio.gather(*map(self.end, self.calls.values()))
        if self.client is not None:
            await self.client.close()

    def begin(self, header: Header, buffers: list[bytes]) -> None:
        task = asyncio.create_task(self.answer(header, buffers))
        self.running[header["id"]] = task
        task.add_done_callback(lambda _: self.running.pop(header["id"]))

    async def answer(self, header: Header, buffers: list[bytes]) -> None:
        try:
            reply, buffers = await getattr(self, header["op"])(header, buffers)
        except (Exception, asyncio.CancelledError) as problem:
            is_lost = self.client is not None and self.client.status != "running"
            reply, buffers = {"error": LOST_SCHEDULER if is_lost else str(problem) or type(problem).__name__}, []
        self.messages.write_message(self.target, {**reply, "id": header["id"]}, buffers)

    async def connect(self, header: Header, _: list[bytes]) -> Message:
        self.version, timeout = header.get("version", ""), header["timeout"]
        self.module = "gqc_" + hashlib.sha256((self.version + self.source).encode()).hexdigest()[:16]
        security = security_of(header)
        self.client = await distributed.Client(header["address"], security=security, timeout=timeout, asynchronous=True)
        self.client.scheduler_comm.interval = 0  # or a query would wait 10 ms behind the release of the last
        if header.get("count"):
            await self.client.wait_for_workers(header["count"], timeout=timeout)
        self.watching = asyncio.create_task(self.watch(timeout))
        return {}, []

    async def watch(self, timeout: float) -> None:
        """Ends this process, whose last words are then the error of all that the client is waiting for."""
        trouble = await Watchdog(self.client, timeout).find_trouble(lambda: bool(self.running), self.check)
        print(f"\n{trouble}", file=sys.stderr, flush=True)
        os._exit(1 if trouble == LOST_SCHEDULER else 3)

    async def check(self, workers: list[Header]) -> None:
        for calls in list(self.calls.values()):
            await calls.check(workers)

    async def describe(self, addresses: list[str], paths: list[str]) -> list[Header]:
        """Leaves out a worker that has just died, which Dask would go on trying to reach for half a minute."""
        arguments = self.module, self.source, self.version, paths
        found: dict[str, Any] = {}
        while addresses and not found:
            asking = asyncio.ensure_future(self.client.run(describe, *arguments, workers=addresses, on_error="return"))
            alive = addresses
            try:
                while alive == addresses and not (await asyncio.wait([asking], timeout=0.2))[0]:
                    members = await self.client.scheduler.ncores()
                    alive = [address for address in addresses if address in members]
                found = asking.result() if asking.done() else {}
                addresses = alive
            finally:
                asking.cancel()
        for address, worker in found.items():
            if not isinstance(worker, dict | OSError):
                problem = f"{worker!r}: install the client's versions of Python and distributed"
                found[address] = {"name": address, "address": address, "problem": problem}
        return [worker for worker in found.values() if isinstance(worker, dict)]

    async def workers(self, header: Header, _: list[bytes]) -> Message:
        addresses = list(await self.client.scheduler.ncores())
        return {"workers": await self.describe(addresses, header.get("names", []))}, []

    async def enlist(self, *_: object) -> Message:
        """Waits for a worker to run a query on. The watchdog ends a wait that is in vain."""
        while True:
            addresses = await self.client.scheduler.ncores_running()
            workers = [self.known[address] for address in addresses if address in self.known]
            new = [address for address in addresses if address not in self.known]
            if new:
                workers += await asyncio.gather(*map(self.meet, await self.describe(new, [])))
            if workers:
                return {"workers": workers}, []
            await asyncio.sleep(0.1)

    async def meet(self, worker: Header) -> Header:
        address = worker["address"]
        if "problem" not in worker:
            with contextlib.suppress(OSError):
                await asyncio.wait_for(self.client.rpc(address).ping(), 3)
                self.reachable.add(address)
            self.known[address] = worker
        return worker

    async def submit(self, header: Header, requests: list[bytes]) -> Message:
        calls = self.calls[header["call"]] = Calls(header["call"], header["names"])
        calls.starting = asyncio.create_task(self.start(calls, requests))
        return {}, []

    async def start(self, calls: Calls, requests: list[bytes]) -> None:
        """Once the calls are running, the scheduler gets all of their tasks as one graph."""
        name, addresses = calls.name, calls.addresses

        def start_call(index: int) -> Awaitable[None]:
            return self.ask("start", name, addresses[index], index=index, addresses=addresses, request=requests[index])

        places = {(name, index): [address] for index, address in enumerate(addresses)}
        tasks: dict[Any, Any] = {key: Task(key, hold, self.module, *key) for key in places}
        graph = HighLevelGraph({name: MaterializedLayer(tasks, annotations={"workers": places.get})}, {name: set()})
        try:
            await asyncio.gather(*map(start_call, range(len(addresses))))
            calls.futures = self.client.get(graph, list(tasks), sync=False)
        except Exception as problem:
            calls.lose(f"a worker could not be given its task: {problem!r}")

    async def ask(self, op: str, name: str, address: str, **arguments: Any) -> Any:
        op = f"{self.module}_{op}"
        if address in self.reachable:
            return await getattr(self.client.rpc(address), op)(name=name, **arguments)
        return await self.client.scheduler.proxy(msg={"op": op, "name": name, **arguments}, worker=address)

    async def fetch(self, header: Header, _: list[bytes]) -> Message:
        calls = self.calls[header["call"]]
        address = calls.addresses[header["index"]]
        fetching = asyncio.create_task(self.ask("fetch", calls.name, address))
        try:
            await asyncio.wait([fetching, calls.lost], return_when=asyncio.FIRST_COMPLETED)
            answer = fetching.result() if fetching.done() else calls.lost.result()
        except OSError:
            if self.client.status != "running":
                raise
            answer = {"error": f"the worker at {address} has gone", "lost": True}
        finally:
            fetching.cancel()
        if "error" in answer:
            self.known.clear()  # so that the next attempt asks which are alive
            return answer, []
        if answer["last"]:
            calls.unfinished.discard(address)
        return {"last": answer["last"]}, [answer["data"]]

    async def stop(self, header: Header, _: list[bytes]) -> Message:
        await self.ask("stop", header["call"], self.calls[header["call"]].addresses[header["index"]])
        return {}, []

    async def release(self, header: Header, _: list[bytes]) -> Message:
        await self.end(self.calls[header["call"]])
        return {}, []

    async def end(self, calls: Calls) -> None:
        if calls.starting:
            calls.starting.cancel()
        while calls.futures:
            calls.futures.pop().release()
        # Workers are also told directly, since a task that has yet to reach one never will.
        endings = [asyncio.wait_for(self.ask("end", calls.name, address), 1) for address in calls.unfinished]
        await asyncio.gather(*endings, return_exceptions=True)
        del self.calls[calls.name]

    async def retire(self, header: Header, _: list[bytes]) -> Message:
        retired = await self.client.retire_workers(header["names"], close_workers=True)
        if len(retired) < len(header["names"]):
            raise RuntimeError("Dask kept a worker, since no other could take what it holds")
        return {}, []

    async def shutdown(self, header: Header, _: list[bytes]) -> Message:
        if self.watching:
            self.watching.cancel()
        await self.client.shutdown()
        return {}, []


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the client decides what Ctrl-C ends
    messages = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # or a stray print would be taken for a message
    asyncio.run(Bridge(messages, os.environ.pop("GQC_WORKER_SCRIPT")).serve(sys.stdin.buffer))


if __name__ == "__main__":
    main()
