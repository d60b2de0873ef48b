"""The lab at the app's own address. Nothing heavy is imported at the top of this file."""

import asyncio
from functools import cache

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from replhalf_core.ui.startup import start_loading

# A whole room arrives at once, and only the first phone should start the planner.
_one_at_a_time = asyncio.Lock()


async def serve_lab(request: Request) -> Response:
    async with _one_at_a_time:
        return HTMLResponse(await run_in_threadpool(_served_page))


@cache
def _served_page() -> str:
    start_loading().join()
    from replhalf_core.features.pocket_lab.computing.plans import opening_table
    from replhalf_core.features.pocket_lab.pictures.page import lab_html

    return lab_html(opening_table(), app="./")
