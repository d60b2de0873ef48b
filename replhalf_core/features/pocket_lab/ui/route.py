"""The lab at the app's own address. Nothing heavy is imported at the top of this file."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from replhalf_core.ui.startup import wait_until_imported


async def serve_lab(request: Request) -> Response:
    return HTMLResponse(await run_in_threadpool(_latest_page))


def _latest_page() -> str:
    wait_until_imported()
    from replhalf_core.features.pocket_lab.computing.plans import table_for_room
    from replhalf_core.features.pocket_lab.pictures.page import lab_html

    return lab_html(table_for_room())
