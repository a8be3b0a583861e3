"""The process that draws previews."""

import os
import threading
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from gamedrill.site.authoring import worker
from gamedrill.site.authoring.worker import BusyError, Worker, with_a_worker
from inputs.errors import InputError
from tests.gamedrill.site.authoring.sending import ASSIGNMENT, Form, problem_page, text_of
from tests.gamedrill.site.course.support import homework

PLUG_IN = Path(__file__).parents[3] / "data/released_plugin/security"


def test_a_job_that_never_ends_is_stopped_and_the_next_is_done():
    with closing(Worker()) as one:
        first = one.run(os.getpid, 60)
        assert one.run(os.getpid, 60) == first != os.getpid()
        assert one.run(partial(print, "noise"), 60) is None
        with pytest.raises(RuntimeError, match="ValueError"):
            one.run(partial(int, "x"), 60)
        with pytest.raises(InputError, match="longer than the limit"):
            one.run(partial(sum, range(10**15)), 0.1)
        assert one.run(os.getpid, 60) != first


def test_previews_past_the_limit_are_turned_away_at_once(monkeypatch):
    has_begun, may_end = threading.Semaphore(0), threading.Event()
    with closing(Worker()) as one:
        monkeypatch.setattr(one, "run", lambda job, seconds: (has_begun.release(), may_end.wait()))
        threads = [
            threading.Thread(target=one.run_if_free, args=(int, 1)) for _ in range(worker._MOST_PREVIEWS_WAITING)
        ]
        for thread in threads:
            thread.start()
            has_begun.acquire()
        with pytest.raises(BusyError):
            one.run_if_free(int, 1)
        may_end.set()
        for thread in threads:
            thread.join()
        assert one.run_if_free(int, 1)


def test_forms_previews_and_saving_go_through_the_worker_also_for_a_plug_in(open_course, tmp_path, monkeypatch):
    # The worker gives way to all other processes, so on a busy machine it would pass its usual limits of time.
    for limit in ("SECONDS_FOR_A_PREVIEW", "SECONDS_FOR_SAVING"):
        monkeypatch.setattr(worker, limit, 600)
    (tmp_path / "course").mkdir()
    for ending in (".py", ".md"):
        (tmp_path / f"course/mine{ending}").write_bytes(PLUG_IN.with_suffix(ending).read_bytes())
    body = '[[problem]]\nid = "p"\nfamily = "security"\n[[problem]]\nuse = "entry"\n'
    site = open_course(hw1=homework("hw1", 'plugins = ["mine.py"]\n', body))
    in_process = Form(site, ASSIGNMENT).preview()["html"]
    with with_a_worker():
        assert Form(site, ASSIGNMENT).preview()["html"] == in_process
        form = Form(site, problem_page("p"))
        assert form.preview(size="many")["field"] == "size"
        assert form.send(size="2x3").status_code == 303
    assert 'size = "2x3"' in text_of(site)
