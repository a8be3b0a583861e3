"""Beginning from last term's course."""

import io
import zipfile

import pytest
from PIL import Image

from gamedrill.site.authoring import carrying
from tests.gamedrill.site.authoring.setting_up import bring, files_listed, new_course, settings_of, text_of, zipped
from tests.gamedrill.site.course.support import homework, plan

GAME = '{"row_payoffs": [[0, 2, 6], [4, 3, 5], [9, 1, 7]]}'
WITH_FILES = (
    'instructions = "![A map](art/map.png)"\n[deadline]\ndue = "2199-01-01"\npenalty = "10%"\n'
    '[[problem]]\nid = "own"\nfamily = "dominance"\ngame = "games/own.json"\n'
    '[[problem]]\nid = "dom"\nuse = "old#dom"\n[deadline.extensions]\ns001 = "2199-02-01"\n'
)


@pytest.fixture
def site(tmp_path):
    with new_course(tmp_path / "new") as site:
        yield site


@pytest.fixture
def last_term(tmp_path, open_course):
    folder = tmp_path / "course"
    for name in ("art", "games"):
        (folder / name).mkdir(parents=True)
    Image.new("RGB", (8, 8)).save(folder / "art/map.png")
    for name, text in {"games/own.json": GAME, "old.toml": homework("old"), "notes.txt": "s001 was ill"}.items():
        (folder / name).write_text(text)
    listing = plan("drop_lowest = { hw = 1 }", hw1='weight = 2.5\ngroup = "hw"', hw2='opens = "2020-01-01"')
    site = open_course(listing, hw1=homework("hw1"), hw2=homework("hw2", body=WITH_FILES))
    site.hand_in("s001")
    return site


def own_files(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in paths if path.parts[0] != "site"}


@pytest.mark.parametrize("address", ["/staff/backup.zip", "/staff/edit/course/next-term.zip"])
def test_only_the_assignments_and_what_they_need_come_along(site, last_term, address):
    assert bring(site, {"last.zip": last_term.staff.get(address, buffered=True).data}).status_code == 303
    names = own_files(site.folder)
    assert names == {"course.toml", "hw1.toml", "hw2.toml", "old.toml", "games/own.json", "art/map.png"}
    everything = b"".join((site.folder / name).read_bytes() for name in names)
    assert not any(word in everything for word in (b"s001", b"secret of", b"2199", b"2020"))
    assert settings_of(site) == {
        "drop_lowest": {"hw": 1},
        "assignment": [
            {"file": "hw1.toml", "weight": "5/2", "group": "hw", "opens": False},
            {"file": "hw2.toml", "opens": False},
        ],
    }
    assert not (site.course.everyone or list(site.course.faults()))


@pytest.mark.parametrize("address", ["/staff/backup.zip", "/staff/edit/course/next-term.zip"])
def test_a_game_in_csv_comes_along_and_the_roster_does_not(site, tmp_path, open_course, address):
    (tmp_path / "course").mkdir()
    (tmp_path / "course/own.csv").write_text("0,2,6\n4,3,5\n9,1,7\n")
    last_term = open_course(hw1=homework("hw1", body='[[problem]]\nid = "own"\nfamily = "saddle"\ngame = "own.csv"\n'))
    bring(site, {"last.zip": last_term.staff.get(address, buffered=True).data})
    assert own_files(site.folder) == {"course.toml", "hw1.toml", "own.csv"}


def test_the_files_for_next_term_hold_nothing_secret(last_term):
    archive = zipfile.ZipFile(io.BytesIO(last_term.staff.get("/staff/edit/course/next-term.zip").data))
    everything = b"".join(map(archive.read, archive.namelist()))
    assert b"Title of hw2" in everything
    assert not any(word in everything for word in (b"s001", b"secret of"))


def test_nothing_that_is_there_is_replaced(last_term):
    before = (last_term.folder / "hw2.toml").read_bytes()
    bring(last_term, {"last.zip": last_term.staff.get("/staff/backup.zip", buffered=True).data})
    assert files_listed(last_term)[2:] == ["last-term/hw1.toml", "last-term/hw2.toml"]
    assert [each.id for each in last_term.course.listed] == ["hw1", "hw2", "hw1-2", "hw2-2"]
    assert (last_term.folder / "hw2.toml").read_bytes() == before
    assert not list(last_term.course.faults())


def test_loose_files_and_a_zipped_folder(site):
    body = '[[problem]]\nid = "own"\nfamily = "dominance"\ngame = "own.json"\n'
    bring(site, {"hw10.toml": homework("hw10"), "hw9.toml": homework("hw9", body=body), "own.json": GAME})
    bring(site, {"a.zip": zipped({"Fall/course.toml": plan(quiz=""), "Fall/quiz.toml": homework("quiz")})})
    assert files_listed(site) == ["hw9.toml", "hw10.toml", "quiz.toml"]
    assert not list(site.course.faults())


def test_no_program_comes_and_nothing_outside_is_touched(site, tmp_path):
    (tmp_path / "private.json").write_text(GAME)
    problem = '[[problem]]\nid = "a"\nfamily = "{}"\n'
    files = {
        "course.toml": plan(plug="", dressed='build = "../b"', reach="", **{"../up": "", "site/in": ""}),
        "plug.toml": homework("plug", 'plugins = ["mine.py"]\n', problem.format("mine")),
        "mine.py": f"open({str(tmp_path / 'ran')!r}, 'w')",
        "dressed.toml": homework("dressed", 'templates = "words"\n'),
        "words/dominance.md": "Mine",
        "reach.toml": homework("reach", body=problem.format("dominance") + f"game = '{tmp_path / 'private.json'}'"),
        "../up.toml": homework("up"),
        "site/in.toml": homework("in"),
    }
    shown = text_of(bring(site, {"last.zip": zipped(files)}))
    assert own_files(site.folder) == {"course.toml", "dressed.toml"}
    assert {path.name for path in tmp_path.iterdir()} == {"new", "private.json"}
    assert "templates" not in settings_of(site, "dressed.toml")
    assert settings_of(site)["assignment"] == [{"file": "dressed.toml", "opens": False}]
    assert shown.count("was left out") == 4
    assert "it needs a plug-in" in shown


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.zip": b"PK\x03\x04"}, "damaged"),
        ({"a.pdf": "%PDF"}, "No assignment could be added"),
        ({"a.toml": 'id = "open'}, "a.toml was left out"),
        ({"a.zip": zipped({"a.txt": "x" * 600_000, "b.txt": "x" * 600_000})}, "once it is unpacked"),
    ],
)
def test_what_cannot_be_taken_changes_nothing(site, monkeypatch, files, words):
    monkeypatch.setattr(carrying, "MAX_UNPACKED", 10**6)
    reply = bring(site, files)
    assert reply.status_code == 400
    assert words in text_of(reply)
    assert own_files(site.folder) == {"course.toml"}
