import os
import sys
from threading import Thread

import pytest

from pencilgames.protocol.files import KIB, read_limited


def test_a_file_is_read_up_to_the_limit(tmp_path):
    (file := tmp_path / "file").write_bytes(b"x" * KIB)
    assert read_limited(file, KIB) == b"x" * KIB
    assert read_limited(os.devnull, KIB) == b""
    file.write_bytes(b"x" * (KIB + 1))
    with pytest.raises(OSError, match="over 1 KiB"):
        read_limited(file, KIB)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX devices")
def test_no_device_or_pipe_holds_the_reader_up(tmp_path, monkeypatch):
    os.mkfifo(pipe := tmp_path / "pipe")
    ends = os.openpty()
    for path, why in (("/dev/zero", "large"), (pipe, "nothing"), (os.ttyname(ends[1]), "terminal")):
        with pytest.raises(OSError, match=why):
            read_limited(path, KIB)

    monkeypatch.setattr("pencilgames.protocol.files._WRITER_SECONDS", 30)
    Thread(target=pipe.write_bytes, args=[b"x" * 200 * KIB], daemon=True).start()
    assert read_limited(pipe, 200 * KIB) == b"x" * 200 * KIB

    monkeypatch.setattr("pencilgames.protocol.files._PIPE_SECONDS", 0.01)
    silent = os.open(pipe, os.O_RDWR)
    with pytest.raises(OSError, match="does not end"):
        read_limited(pipe, KIB)
    for end in (*ends, silent):
        os.close(end)
