"""A class on one server, on loopback, each visitor changing a setting every ten seconds.

Visitors speak Streamlit's protocol and follow their jobs as `follow.js` does, because thirty
browsers would take the cores that are being measured. A picture has arrived when its data has, and
its count goes on until that visitor's next change. One more visitor runs a huge plan in full.
`benchmarks.waits` runs this, and also on 00e7f7e, whose page reran its script for each change.
"""

import asyncio
import json
import math
import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from urllib.parse import urlencode

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.harness import running_server

EVERY_SECONDS = 10
MOVES = {
    "d": lambda dice: dice.randint(2, 100),
    "tau": lambda dice: dice.randint(30, 60) / 100,
    "eps": lambda dice: dice.randint(3, 15) / 100,
    "rho": lambda dice: dice.randint(8, 30) / 100,
    "L": lambda dice: dice.randint(10, 100) / 100,
}
HUGE_PLAN = {"d": 300, "tau": 0.25, "rho": 0.05, "full": "on"}


@dataclass
class Change:
    asked: float = field(default_factory=time.perf_counter)
    #: Seconds until its picture came, and until its visitor was told of a place in the queue.
    picture: float = math.inf
    queued: float = math.inf
    pairs: int = 0

    def note(self, name):
        setattr(self, name, min(getattr(self, name), time.perf_counter() - self.asked))


class Visitor:
    def __init__(self, url, socket):
        self.port, self.socket = int(url.rpartition(":")[2]), socket
        self.changes, self.errors, self.following, self.is_answering = [], 0, None, False
        #: Where jobs are asked for by kind. The release has no such route.
        self.jobs = None

    async def ask(self, settings):
        self.stop_following()
        self.changes.append(Change())
        self.settings, self.is_answering = settings, False
        if self.jobs:
            self.start_following(self.jobs, settings)
            return
        # A first visit or, in the release, Back: a change that needs no widget.
        message = BackMsg()
        message.rerun_script.query_string = urlencode(settings | {"returned": len(self.changes)})
        await self.socket.send(message.SerializeToString())

    def start_following(self, address, query):
        self.stop_following()
        self.following = asyncio.create_task(self.follow(address, query, self.changes[-1]))

    def stop_following(self):
        if self.following:
            self.following.cancel()

    async def request(self, method, path, viewer):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        try:
            headers = f"Host: 127.0.0.1\r\nReplhalf-Viewer: {viewer}"
            writer.write(f"{method} /{path} HTTP/1.0\r\n{headers}\r\n\r\n".encode())
            return (await reader.read()).partition(b"\r\n\r\n")[2]
        finally:
            writer.close()

    async def follow(self, address, query, change):
        try:
            await self.poll(address, query | {"have": ""}, change)
        finally:
            if self.jobs:
                await self.request("DELETE", address, id(change))

    async def poll(self, address, query, change):
        while body := await self.request("GET", f"{address}?{urlencode(query)}", id(change)):
            answer = json.loads(body)
            status, parts = answer["status"], answer["parts"]
            self.errors += status["state"] == "failed"
            if status["state"] == "queued":
                change.note("queued")
            if "record" in parts:
                change.note("picture")
            for cell in parts.get("count", {}).get("counts", {}).values():
                change.pairs = max(change.pairs, cell["pairs"])
            if status["state"] in ("done", "failed"):
                return
            digests, version = status["digests"], status["version"]
            query["seen"] = version if self.jobs else f"{status['state']}-{version}"
            query["have"] = " ".join(
                digests.values() if self.jobs else map(":".join, digests.items())
            )
            await asyncio.sleep(status["pause"] / 1000)

    async def listen(self):
        async for raw in self.socket:
            message = ForwardMsg.FromString(raw)
            self.is_answering |= message.HasField("new_session")
            element = message.delta.new_element
            self.errors += element.HasField("exception")
            if self.is_answering and "home" in element.bidi_component.component_name:
                sent = json.loads(element.bidi_component.bytes)
                if "server" in sent:
                    self.jobs = sent["server"]["jobs"] + "walkthrough"
                    self.start_following(self.jobs, self.settings)
                else:
                    self.start_following(sent["address"], {})


async def visit(url, number, visitors, changes):
    dice, is_greedy = random.Random(number), number == visitors
    settings = HUGE_PLAN if is_greedy else {"data-seed": number}
    await asyncio.sleep(0 if is_greedy else EVERY_SECONDS * number / visitors)
    address = url.replace("http", "ws") + "/_stcore/stream"
    options = {"max_size": None, "proxy": None, "open_timeout": None, "ping_interval": None}
    async with connect(address, subprotocols=["streamlit"], **options) as socket:
        visitor = Visitor(url, socket)
        await visitor.ask(settings)
        listening = asyncio.create_task(visitor.listen())
        for _ in range(changes):
            await asyncio.sleep(EVERY_SECONDS)
            if not is_greedy:
                name = dice.choice(list(MOVES))
                settings = settings | {name: MOVES[name](dice)}
                await visitor.ask(settings)
        await asyncio.sleep(EVERY_SECONDS)
        listening.cancel()
        visitor.stop_following()
    return visitor


async def lesson(server, visitors, changes):
    process, peak = psutil.Process(server.process.pid), 0
    process.cpu_percent()
    everyone = asyncio.gather(
        *(visit(server.url, number, visitors, changes) for number in range(visitors + 1))
    )
    while not everyone.done():
        peak = max(peak, process.memory_info().rss)
        await asyncio.sleep(0.25)
    return everyone.result(), peak, process.cpu_percent() / 100


def measure(env, visitors, changes=3):
    with running_server(env=env) as server:
        time.sleep(6)  # The teacher starts the server before the class.
        with ThreadPoolExecutor(1) as thread:  # Playwright's event loop has this one.
            everyone, peak, cores = thread.submit(
                asyncio.run, lesson(server, visitors, changes)
            ).result()
        errors = sum(each.errors for each in everyone) + server.log.read_text().count("Traceback")
    made = [change for visitor in everyone[:visitors] for change in visitor.changes]
    figures = {
        "the median wait for a picture, s": np.median([each.picture for each in made]),
        "changes that get a picture, %": 100 * np.mean([each.picture < math.inf for each in made]),
        "a picture or a place in the queue within 5 s, %": 100
        * np.mean([min(each.picture, each.queued) <= 5 for each in made]),
        "pairs counted, median": np.median([each.pairs for each in made]),
        "cores at work": cores,
        "peak memory, MB": peak / 1e6,
        "errors": errors,
    }
    return {f"{visitors} visitors: {name}": float(value) for name, value in figures.items()}
