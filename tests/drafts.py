"""A file that jvmscope is still writing has no name, so it is watched through the process."""
import time
from contextlib import suppress
from pathlib import Path


def await_draft(process, folder, size):
    """Waits until the process has written so many bytes to a file in that folder."""
    while process.poll() is None:
        with suppress(OSError):
            for link in Path(f"/proc/{process.pid}/fd").iterdir():
                if link.readlink().parent == folder.resolve() and link.stat().st_size >= size:
                    return
        time.sleep(0.02)
