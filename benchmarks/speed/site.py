"""A class hands in through the real server on loopback, each student on a connection of her own.

A student's wait runs from the moment when she is due to send until the answer that acknowledges her attempt.
"""

import csv
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urlsplit

import gamedrill
from benchmarks.speed.classes import ASSIGNMENT, SMALL, write_roster
from benchmarks.speed.commands import COMMAND
from benchmarks.speed.figure import Figure
from gamedrill.commands.simulation import answers_to
from gamedrill.output.builds import DATABASE, read_build
from generator.stream import Stream
from grader.submissions.site_database import read_database

SECONDS, MOST_WAIT = 10, 0.3


def _hand_in(link, form, due):
    """Her wait, or None after an error. She goes on to her receipt, as a browser would."""
    time.sleep(max(due - time.perf_counter(), 0))
    connection = HTTPConnection(urlsplit(link).netloc, timeout=60)
    try:
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST", f"{urlsplit(link).path}/hand-in", urlencode(form), headers)
        reply = connection.getresponse()
        reply.read()
        wait = time.perf_counter() - due
        connection.request("GET", reply.headers.get("Location", "/nowhere"))
        return wait if reply.status == 303 and b"Receipt code" in connection.getresponse().read() else None
    except OSError:
        return None
    finally:
        connection.close()


def _rush(build, window, stream):
    """With arrivals at random over `window` seconds: the total time, the 95th percentile, and the errors."""
    with (build / "site/links.csv").open() as file:
        links = {row["student_id"]: row["link"] for row in csv.DictReader(file)}
    papers, source = read_build(build).papers().papers, random.Random(0)
    forms = [
        answers_to(p.parts, stream.between(45, 98), stream) | {"variant": p.variant, "confirmed": 1} for p in papers
    ]
    with ThreadPoolExecutor(len(papers)) as pool:
        start = time.perf_counter() + 1
        dues = [start + source.uniform(0, window) for _ in papers]
        waits = list(pool.map(_hand_in, (links[paper.student.id] for paper in papers), forms, dues))
    seconds, stored = time.perf_counter() - start, read_database(build / DATABASE).attempts
    latest = {each.student: each.answers for each in stored}
    lost = sum(
        any(text != form[name].strip() for name, text in latest.get(paper.student.id, {"variant": ""}).items())
        for paper, form in zip(papers, forms, strict=True)
    )
    return seconds, quantiles(filter(None, waits), n=20)[-1], waits.count(None) + lost


def figures():
    with TemporaryDirectory() as folder:
        build, stream = Path(folder, "build"), Stream("benchmark")
        gamedrill.build(ASSIGNMENT, build, roster=write_roster(Path(folder), SMALL), formats=["html"])
        command = [COMMAND, "serve", build, "--port", "0", "--no-typed-games"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                next(line for line in server.stdout if "Ctrl-C" in line)
                spread, at_once = _rush(build, SECONDS - 1, stream), _rush(build, 0, stream)
            finally:
                server.terminate()
    said = "{:.1f} s, 95% within {:.3f} s, {} errors".format
    met = spread[0] <= SECONDS and spread[1] < MOST_WAIT and not spread[2]
    target = f"{SECONDS} s, 95% within {MOST_WAIT} s, no error"
    yield Figure(f"{SMALL} students hand in, at random over {SECONDS - 1} s", said(*spread), target, met)
    met = at_once[0] <= SECONDS and not at_once[2]
    yield Figure("The same, all at one instant", said(*at_once), f"{SECONDS} s, no error", met)
