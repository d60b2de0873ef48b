import sys

import psutil
import pytest

MEGABYTE = 1 << 20


@pytest.mark.skipif(sys.platform != "linux", reason="It sets a limit on another process.")
def test_an_upload_is_never_written_to_disk(open_app, server):
    """The server may write no file above 2 MB, so an upload of 4 MB arrives only in memory."""
    page, process = open_app("/your_data"), psutil.Process(server.process.pid)
    box = page.locator("input[type=file]").first
    box.wait_for(state="attached")
    rows = b"x,label\n" + (b"0." + b"1" * 200 + b",a\n0." + b"9" * 200 + b",b\n") * 10_000
    assert len(rows) > 3 * MEGABYTE
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (2 * MEGABYTE, limits[1]))
    try:
        with page.expect_response("**/_stcore/upload_file/**") as answer:
            box.set_input_files({"name": "rows.csv", "mimeType": "text/csv", "buffer": rows})
        assert answer.value.status == 204
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, limits)
