"""Writing a result whole, or failing. Files are replaced; pipes, devices and streams never are."""

import errno
import math
import os
import re
import select
import stat
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import IO

from amplia.logic.errors import InputError, OutOfTime

PathLike = str | os.PathLike[str]

waiting_ends: ContextVar[float] = ContextVar("waiting_ends", default=math.inf)
"""When to give up on a pipe that nobody reads, by `time.monotonic`."""

_DESCRIPTOR = re.compile(r"/(?:dev|proc/(\d+)(?:/task/\d+)?)/fd/(\d+)")
_MOST_LINKS = 40
_POLL_SECONDS, _GRACE_SECONDS = 0.02, 1.0


def write_whole(path: PathLike, content: str | bytes) -> None:
    """Write all of `content`, to standard output for `-`. A file is replaced or left as it was."""
    with writing_whole(path) as write:
        write(content)


@contextmanager
def writing_whole(path: PathLike) -> Iterator[Callable[[str | bytes], None]]:
    """The same piece by piece. A file is replaced only if the block ends without an error."""
    if path == "-":
        yield _to_stdout
        return
    with ExitStack() as opened:
        with _refusing(path):
            pour: Callable[[bytes], object]
            if (descriptor := _open_descriptor(path)) is not None:
                pour = partial(_pour, descriptor)
            elif os.path.exists(path) and (not os.path.isfile(path) or _descriptor_link(path)):
                pour = partial(_pour, descriptor := _open_device(path))
                opened.callback(os.close, descriptor)
            else:
                pour = opened.enter_context(_replacing(Path(os.path.realpath(path)))).write

        def write(content: str | bytes) -> None:
            with _refusing(path):
                if descriptor is not None:
                    sys.stdout.flush()
                pour(content.encode() if isinstance(content, str) else content)

        yield write
        with _refusing(path):
            opened.close()


@contextmanager
def _refusing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unwritable(path, error.strerror) from None


def check_output(output: PathLike | None, *inputs: PathLike | None) -> None:
    """Refuse, before any work is done, an output path that is an input or cannot be written."""
    if output is None or output == "-":
        return
    try:
        target = os.stat(output)
    except FileNotFoundError:
        if not os.path.isdir(os.path.dirname(output) or ".") or output == "":
            raise _unwritable(output, "no such folder") from None
        return
    except OSError as error:
        raise _unwritable(output, error.strerror) from None
    if stat.S_ISDIR(target.st_mode):
        raise _unwritable(output, "it is a folder")
    for path in filter(None, inputs):
        if stat.S_ISREG(target.st_mode) and _is_same(target, 0 if path == "-" else path):
            raise InputError(f"{os.fspath(output)}: this is an input file; choose another name")


def _unwritable(path: PathLike, cause: str | None) -> InputError:
    return InputError(f"{os.fspath(path)}: cannot write it: {cause}")


def _is_same(file: os.stat_result, other: PathLike | int) -> bool:
    with suppress(OSError):
        return os.path.samestat(file, os.stat(other))
    return False


def _to_stdout(content: str | bytes) -> None:
    if isinstance(content, str):
        sys.stdout.write(content)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)


def _descriptor_link(path: PathLike) -> re.Match[str] | None:
    """The process and the descriptor that a path such as /dev/stdout leads to."""
    link = os.path.abspath(path)
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(link)
        link = os.path.join(os.path.realpath(folder), name)
        if (match := _DESCRIPTOR.fullmatch(link)) or not os.path.islink(link):
            return match
        link = os.path.join(os.path.dirname(link), os.readlink(link))
    return None


def _open_descriptor(path: PathLike) -> int | None:
    """The descriptor by which this process already writes to the path, if any."""
    if (match := _descriptor_link(path)) and match[1] in (None, str(os.getpid())):
        return int(match[2])
    if os.path.isfile(path):
        return next((number for number in (1, 2) if _is_same(os.stat(path), number)), None)
    return None


def _open_device(path: PathLike) -> int:
    flags = os.O_WRONLY | os.O_APPEND | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
    since = time.monotonic()
    while True:
        try:
            return os.open(path, flags)
        except OSError as error:
            if error.errno != errno.ENXIO or not Path(path).is_fifo():
                raise
        _give_up_if_late(since)  # A named pipe opens only once it has a reader.
        time.sleep(_POLL_SECONDS)


def _pour(descriptor: int, data: bytes) -> None:
    rest, since = memoryview(data), time.monotonic()
    while rest:
        try:
            rest, since = rest[os.write(descriptor, rest) :], time.monotonic()
        except BlockingIOError:
            _give_up_if_late(since)
            select.select([], [descriptor], [], _POLL_SECONDS)


def _give_up_if_late(since: float) -> None:
    if time.monotonic() > max(waiting_ends.get(), since + _GRACE_SECONDS):
        raise OutOfTime("the time limit ran out while nothing read the output")


@contextmanager
def _replacing(target: Path) -> Iterator[IO[bytes]]:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        with draft.open("xb") as stream:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
