import asyncio
import io

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from replhalf_core.ui.uploads import keep_uploads_in_memory


def lands_in_memory():
    async def body():
        yield b'--cut\r\nContent-Disposition: form-data; name="f"; filename="f.csv"\r\n\r\n'
        yield b"1" * 3_000_000 + b"\r\n--cut--\r\n"

    headers = Headers({"content-type": "multipart/form-data; boundary=cut"})
    with asyncio.run(MultiPartParser(headers, body()).parse())["f"].file as spool:
        return isinstance(spool._file, io.BytesIO)


def test_a_large_upload_is_not_spooled_to_disk(monkeypatch):
    monkeypatch.setattr(MultiPartParser, "spool_max_size", 2**20)
    assert not lands_in_memory()
    keep_uploads_in_memory()
    assert lands_in_memory()
