"""Running the command line as a user does, in a process of its own."""

import subprocess
import sys

AMPLIA = [sys.executable, "-m", "amplia"]


def run(*arguments, stdin=None, **options):
    command = [*AMPLIA, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", **options)
