"""The `gamedrill` command. Each command imports what it needs when it runs, so that all start quickly."""

import gc
import io
import signal
import sys
import threading
from typing import Any

import click

from gamedrill.cli import assignments, games, grades, site
from inputs.errors import CheckError, InputError


class _BadInput(click.ClickException):
    exit_code = 2


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _BadInput(str(error)) from None
        except CheckError as error:
            raise click.ClickException(
                f"{error}. Nothing was written. The fault is in the code that makes this kind of problem, and not in "
                "your file. Run `gamedrill check` to see how often it happens."
            ) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise _BadInput(
                f"{place}{error.strerror}. Check the name. Also check that you have permission to write there, and "
                "that the disk is not full."
            ) from None
        except KeyboardInterrupt:
            click.echo("The command was stopped. The files from the earlier run are still complete.", err=True)
            sys.exit(130)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="gamedrill")
def main() -> None:
    """A different game theory problem set for every student, graded exactly.

    If you are new to gamedrill, run `gamedrill demo` first. Then use `init` to start an assignment, `build` to make
    the sheets, and `grade` to mark the answers.
    """
    # Sheets are many small objects with few cycles, so frequent collections only cost time.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)


for command in (
    assignments.demo,
    assignments.init,
    assignments.check,
    assignments.build,
    grades.grade,
    site.serve,
    site.term,
    site.backup,
    assignments.export,
    games.list_,
    games.generate,
    games.solve,
    games.convert,
    assignments.templates,
):
    main.add_command(command)
