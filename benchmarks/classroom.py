"""Thirty visitors on one server, on loopback, each changing a setting every ten seconds.

Visitors speak Streamlit's own protocol, because thirty browsers would take the cores that are
being measured. A picture has arrived when the player's data has. Its count goes on until that
visitor's next change. One visitor asks for a huge plan and runs it in full. At the end every tab
closes, and the server should fall idle.
"""

import asyncio
import random
import re
import time
from urllib.request import ProxyHandler, build_opener

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.harness import print_table, running_server

VISITORS, EVERY_SECONDS, CHANGES = 30, 10, 12
MOVES = {
    "Dimensions d": lambda dice: dice.randint(2, 100),
    "Margin τ": lambda dice: dice.randint(30, 60) / 100,
    "Error allowed ε": lambda dice: dice.randint(3, 15) / 100,
    "Disagreement allowed ρ": lambda dice: dice.randint(8, 30) / 100,
    "Grid length L": lambda dice: dice.randint(10, 100) / 100,
}
HUGE_PLAN = "d=300&tau=0.25&rho=0.05"


class Visitor:
    def __init__(self, url, socket, query):
        self.url, self.socket, self.query = url, socket, query
        self.widgets, self.waits, self.errors, self.pairs = {}, [], [], []
        self.asked_at, self.is_answering = None, False

    async def ask(self, label=None, value=None):
        message = BackMsg()
        message.rerun_script.query_string = self.query
        if label:
            widget = message.rerun_script.widget_states.widgets.add(id=self.widgets[label])
            if value is None:
                widget.trigger_value = True
            else:
                widget.double_value = value
        self.give_up()
        self.pairs.append(0)
        self.asked_at, self.is_answering = time.perf_counter(), False
        await self.socket.send(message.SerializeToString())

    def give_up(self):
        if self.asked_at is not None:
            self.waits.append(np.inf)

    def report_ready(self, address):
        """As a browser does. Without it, the server would hold this visitor's counts back."""
        build_opener(ProxyHandler({})).open(f"{self.url}/{address}/ready", data=b"").close()

    async def listen(self):
        async for raw in self.socket:
            message = ForwardMsg.FromString(raw)
            self.is_answering |= message.HasField("new_session") and self.asked_at is not None
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            element = message.delta.new_element
            kind = element.WhichOneof("type")
            if kind in ("number_input", "button"):
                self.widgets[getattr(element, kind).label] = getattr(element, kind).id
            elif kind == "exception":
                self.errors.append(element.exception.message)
            elif counted := re.search(r'data-pairs="(\d+)"', element.html.body):
                self.pairs[-1] = int(counted[1])
            elif "loading" in element.bidi_component.component_name:
                await asyncio.to_thread(self.report_ready, element.bidi_component.bytes.decode())
            elif "player" in element.bidi_component.component_name and self.is_answering:
                self.waits.append(time.perf_counter() - self.asked_at)
                self.asked_at, self.is_answering = None, False


async def visit(url, number):
    dice, is_greedy = random.Random(number), number == VISITORS
    await asyncio.sleep(EVERY_SECONDS * number / (VISITORS + 1))
    address = url.replace("http", "ws") + "/_stcore/stream"
    async with connect(address, subprotocols=["streamlit"], max_size=None, proxy=None) as socket:
        visitor = Visitor(url, socket, HUGE_PLAN if is_greedy else f"data-seed={number}")
        listening = asyncio.create_task(visitor.listen())
        await visitor.ask()
        for change in range(CHANGES):
            await asyncio.sleep(EVERY_SECONDS)
            if not is_greedy:
                label = dice.choice(list(MOVES))
                await visitor.ask(label, MOVES[label](dice))
            elif change == 1:
                await visitor.ask("Run the full plan")
        await asyncio.sleep(EVERY_SECONDS)
        visitor.give_up()
        listening.cancel()
    return visitor


async def lesson(server):
    process, peak = psutil.Process(server.process.pid), 0
    everyone = asyncio.gather(*(visit(server.url, number) for number in range(VISITORS + 1)))
    while not everyone.done():
        peak = max(peak, process.memory_info().rss)
        await asyncio.sleep(0.25)
    await asyncio.sleep(2)
    return everyone.result(), peak, process.cpu_percent(interval=2)


def main():
    with running_server() as server:
        time.sleep(8)  # The teacher starts the server before the class.
        visitors, peak, busy = asyncio.run(lesson(server))
        errors = sum(len(each.errors) for each in visitors) + server.log.read_text().count(
            "Traceback"
        )
    waits = [wait for visitor in visitors[:VISITORS] for wait in visitor.waits]
    quantiles = np.quantile(waits, [0.5, 0.95, 1], method="higher")
    print_table(
        [
            "pictures",
            "within 5 s",
            "median",
            "95%",
            "worst",
            "pairs counted, median",
            "errors",
            "peak memory",
            "CPU once all have left",
        ],
        [
            [
                len(waits),
                f"{np.mean(np.array(waits) <= 5):.1%}",
                *(f"{q:.1f} s" if q < np.inf else f"over {EVERY_SECONDS} s" for q in quantiles),
                f"{np.median([each.pairs for each in visitors[:VISITORS]]):.0f}",
                errors,
                f"{peak / 1e6:.0f} MB",
                f"{busy:.0f}%",
            ]
        ],
    )


if __name__ == "__main__":
    main()
