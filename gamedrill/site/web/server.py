"""Running the site under waitress."""

import errno
import ipaddress
import logging
import re
import select
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from waitress.server import create_server

from gamedrill.site.authoring.starting import is_empty, make_course, prepare
from gamedrill.site.authoring.worker import with_a_worker
from gamedrill.site.background import in_the_background
from gamedrill.site.course.course import Course
from gamedrill.site.course.plan import course_folder, is_course
from gamedrill.site.host import Host, SingleBuild
from gamedrill.site.web.app import create_app
from gamedrill.site.web.context import Site
from gamedrill.site.web.crowds import fit_for_crowds
from gamedrill.site.web.large_bodies import allow_scans
from gamedrill.site.web.limits import MAX_BODY, MAX_UPLOAD
from inputs.errors import InputError
from inputs.phrasing import quoted

_SECRET = re.compile("[0-9a-f]{20,}")
_FEWEST_CONNECTIONS, _MOST_CONNECTIONS = 8, 900
# Without `poll`, as on Windows, Python can watch 512 sockets at a time.
_MOST_WITHOUT_POLL = 500
# Files that are open besides the connections: the database, its journal, templates and so on.
_SPARE_FILES = 64
_SETTINGS: dict[str, Any] = {
    "ident": "gamedrill",
    # Python runs one thread at a time. There are this many so that their hand-ins can share a commit.
    "threads": 16,
    # Browsers keep several idle connections each, so those are soon closed.
    "channel_timeout": 10,
    "cleanup_interval": 2,
    "asyncore_use_poll": True,
    "max_request_header_size": 32_000,
    # A little past the application's limit, which has the kinder message.
    "max_request_body_size": MAX_UPLOAD + MAX_BODY,
}


class _WithoutLinks(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _SECRET.sub("…", super().format(record))


@dataclass(frozen=True)
class Listening:
    """`address` is what links begin with. `is_exposed` if others can reach it without HTTPS."""

    address: str
    port: int
    is_exposed: bool
    served: Host | None
    server: Any


@contextmanager
def listening(folder: Path | None, host: str, port: int, url: str | None, typed_games: bool) -> Iterator[Listening]:
    """Connections are taken from now on, and answered once `server.run()` is called."""
    public = _public(url) if url else None
    _log_without_links()
    with ExitStack() as stack:
        listener = stack.enter_context(_bound(host, port))
        bound_to, port = listener.getsockname()[:2]
        ip = ipaddress.ip_address(bound_to)
        name = socket.gethostname() if ip.is_unspecified else f"[{host}]" if ":" in host else host
        address = public or f"http://{name}:{port}"
        served = _opened(folder, address, stack) if folder else None
        scheme, _, prefix, *_ = urlsplit(address)
        app = create_app(Site(served, typed_games), https=scheme == "https")
        # Only a proxy on this computer is believed about the visitor's address.
        proxy = (
            {"trusted_proxy": bound_to, "trusted_proxy_headers": "x-forwarded-for"} if url and ip.is_loopback else {}
        )
        settings: dict[str, Any] = _SETTINGS | proxy | {"connection_limit": _room_for_connections()}
        server: Any = create_server(app, sockets=[listener], url_scheme=scheme, url_prefix=prefix, **settings)
        # Replies are left to waitress's own loop to send. While another thread sends, that loop spins and starves it.
        server.adj.send_bytes = MAX_BODY
        fit_for_crowds(server)
        allow_scans(server, app)
        if served:
            tasks = server.task_dispatcher
            stack.enter_context(in_the_background(served, is_busy=lambda: bool(tasks.queue or tasks.active_count)))
        yield Listening(address, port, not ip.is_loopback and scheme != "https", served, server)


def _opened(folder: Path, address: str, stack: ExitStack) -> Host:
    if is_empty(folder):
        make_course(folder)
    if not is_course(folder):
        return stack.enter_context(closing(SingleBuild(folder, address)))
    course = stack.enter_context(closing(Course(course_folder(folder), address)))
    prepare(course)
    course.build_and_report()
    stack.enter_context(with_a_worker())
    return course


def _room_for_connections() -> int:
    """How many connections to hold at once. Any more wait their turn."""
    most = _MOST_CONNECTIONS if hasattr(select, "poll") else _MOST_WITHOUT_POLL
    return max(_FEWEST_CONNECTIONS, min(most, _allow_open_files(2 * most) - _SPARE_FILES))


def _allow_open_files(wanted: int) -> int:
    """Raise this process's limit, which macOS starts at 256. Gives as many of those `wanted` as it may now open."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        except (OSError, ValueError):
            return soft
    return allowed


def _public(url: str) -> str:
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?:/[\w.~/-]*)?", url.strip(), re.ASCII):
        raise InputError(f"--url: {quoted(url)} cannot be used. Write it in full, as in https://games.example.edu")
    return url.strip().rstrip("/")


def _bound(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError, TypeError) as error:
        if getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
            raise InputError(
                f"port {port} is in use or reserved. Choose another, as in --port {port % 60000 + 1024}."
            ) from None
        raise InputError(
            f"--host: {quoted(host)} is not an address of this computer. For all of them, write 0.0.0.0."
        ) from None


def _log_without_links() -> None:
    """Requests are not logged at all. Faults are, with anything that looks like a secret left out."""
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutLinks("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
