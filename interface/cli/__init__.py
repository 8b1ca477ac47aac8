"""The command line. It imports almost nothing here, so that Ctrl-C is handled from the start."""

import _thread
import atexit
import gc
import os
import signal
import sys
import time

_ALLOCATIONS_PER_COLLECTION = 50_000
_CHECK_FAILED, _BAD_INPUT_OR_OUTPUT, _OUT_OF_TIME, _FAULT = 1, 2, 3, 70
_INTERRUPTED, _READER_LEFT = 130, 141


class _CtrlC:
    """Remembers Ctrl-C, since an import may turn it into another error, and a finaliser drop it."""

    was_pressed = False

    def listen(self) -> None:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._interrupt)
        sys.unraisablehook = self._dropped

    def _interrupt(self, number: int, frame: object) -> None:
        self.was_pressed = True
        raise KeyboardInterrupt

    def _dropped(self, unraisable: "sys.UnraisableHookArgs") -> None:
        if isinstance(unraisable.exc_value, KeyboardInterrupt):
            _thread.start_new_thread(self._press_again, ())
        elif type(unraisable.exc_value).__name__ != "OutOfTime":  # The alarm repeats by itself.
            sys.__unraisablehook__(unraisable)

    def _press_again(self) -> None:
        time.sleep(0.01)
        if sys.platform == "win32":  # There os.kill would end the process.
            signal.raise_signal(signal.SIGINT)
        else:
            os.kill(os.getpid(), signal.SIGINT)


def main() -> None:
    """Run a command. docs/api.md lists the exit statuses."""
    ctrl_c, status = _CtrlC(), _INTERRUPTED
    while True:  # A further Ctrl-C may come at any point before the signal is ignored.
        try:
            if not ctrl_c.was_pressed:
                ctrl_c.listen()
                status = _run(ctrl_c)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            break
        except BaseException as error:
            if not (ctrl_c.was_pressed or isinstance(error, KeyboardInterrupt)):
                raise
            ctrl_c.was_pressed, status = True, _INTERRUPTED
    sys.exit(status)


def _run(ctrl_c: _CtrlC) -> int:
    # Collecting among freshly imported modules, now and at exit, is wasted on a short run.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)
    import warnings

    from amplia.cli.commands import application
    from amplia.cli.standard_streams import OutputFailed, secure_standard_streams
    from amplia.cli.terminal import note
    from amplia.logic.errors import AmpliaError, CheckError, OutOfTime

    secure_standard_streams()
    warnings.showwarning = lambda message, *place, **options: note(f"note: {message}")
    try:
        try:
            app = application(sys.argv[1] if sys.argv[1:] else "")
            gc.freeze()
            app(prog_name="amplia")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except OutputFailed as error:
        if error.reader_left:
            return _READER_LEFT
        note(f"error: {error}")
        return _BAD_INPUT_OR_OUTPUT
    except CheckError as error:
        print(f"rejected: {error}", file=sys.stderr)
        return _CHECK_FAILED
    except AmpliaError as error:
        print(f"error: {error}", file=sys.stderr)
        return _OUT_OF_TIME if isinstance(error, OutOfTime) else _BAD_INPUT_OR_OUTPUT
    except MemoryError:
        note("error: out of memory")
        return _FAULT
    except Exception as error:
        if ctrl_c.was_pressed:
            raise
        sys.excepthook(type(error), error, error.__traceback__)
        return _FAULT
    return 0
