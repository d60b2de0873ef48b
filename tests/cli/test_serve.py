import errno
import io
import socket

import pytest

from replhalf_core.cli.serve import _free_port
from replhalf_core.runtime.errors import InputError


def reserve(monkeypatch, ports):
    """As Windows answers for the ports that Hyper-V keeps."""

    def create_server(address, family):
        if address[1] in ports:
            raise PermissionError(errno.EACCES, "Access is forbidden")
        return io.BytesIO()

    monkeypatch.setattr(socket, "create_server", create_server)


def test_a_reserved_port_is_passed_over_unless_it_was_asked_for(monkeypatch):
    reserve(monkeypatch, {8501, 8502})
    assert _free_port("127.0.0.1", None) == 8503
    with pytest.raises(InputError, match="port 8501: Access is forbidden"):
        _free_port("127.0.0.1", 8501)


def test_a_whole_reserved_block_is_passed_over(monkeypatch):
    reserve(monkeypatch, range(8450, 8650))  # Hyper-V takes them a hundred at a time.
    assert _free_port("127.0.0.1", None) == 8650
    reserve(monkeypatch, range(65536))
    with pytest.raises(InputError, match="in use or reserved"):
        _free_port("127.0.0.1", None)
