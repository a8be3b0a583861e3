"""Who is let in from the course system, and who is not."""

from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest

from gamedrill.site.course.plan import parse_plan
from gamedrill.site.lti import handshake
from inputs.errors import InputError
from tests.gamedrill.site.course.support import plan
from tests.gamedrill.site.lti.course_system import CLAIM, INSTRUCTOR, LEARNER, ROLES, TA, key_pair
from tests.gamedrill.site.support import text_of

CANVAS = '[lti]\nsystem = "canvas"\naddress = "https://school.example"\nclient_id = 1\ndeployment_id = "2:a"\n'


def test_it_is_off_until_it_is_configured(open_course):
    site = open_course()
    replies = [site.client.get("/lti/keys"), site.client.get("/lti/login"), site.client.post("/lti/launch")]
    assert [each.status_code for each in replies] == [404] * 3
    assert "http://localhost/lti/keys" in site.staff.get("/staff/lti").text
    site.edit("course.toml", plan(hw1="") + CANVAS)
    keys = site.client.get("/lti/keys").json
    assert "d" not in keys["keys"][0]
    site.restart()
    assert site.client.get("/lti/keys").json == keys


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("client_id = 1\n", "", "lti: client_id is missing"),
        ("https://school", "http://school", "lti: address: .* is not valid"),
        ("https://school", "https://name@school", "lti: address: .* is not valid"),
        ("canvas", "other", "lti: system: "),
        ("client_id", "clientid", 'Did you mean "client_id"'),
    ],
)
def test_a_faulty_table_is_explained(old, new, fault):
    with pytest.raises(InputError, match=fault):
        parse_plan(CANVAS.replace(old, new))


def test_only_the_configured_origins_are_the_platforms():
    platform = parse_plan(CANVAS).lti
    assert platform.owns("https://school.example/api/lti") and platform.owns(platform.token_url)
    for ending in (".other.example/", "@other.example/", ":8443/"):
        assert not platform.owns(f"https://school.example{ending}")
    assert not platform.owns("http://school.example/")


def test_a_matched_student_keeps_her_account_and_a_revoked_link_stays_shut(lti):
    login = {f"{CLAIM}ext": {"user_username": "one"}}
    assert lti.launch("a", id="s001", email_address="ONE@example.edu", claims=login).location == lti.site.link("s001")
    assert lti.launch("b", id="$Person.sourcedId", email_address="two@example.edu").location == lti.site.link("s002")
    assert lti.launch("c", id="003", email_address="new@example.edu").location == lti.site.link("003")
    lti.site.restart()
    assert lti.launch("a", id="s002").location == lti.site.link("s001")
    assert lti.browser.get("/staff").status_code == 403
    lti.site.act("students/s001/link", to="none")
    assert lti.launch("a", id="s001").status_code == 403
    lti.site.edit("roster.csv", "student_id\ns001\n")
    assert lti.launch("b").status_code == 403


def test_doubt_goes_to_the_staff(lti):
    lti.launch("first", id="s002")
    doubts = {
        "do not clearly match anyone": {"id": "s999", "full_name": "<b>Student One</b>"},
        "does not spell it that way": {"id": "3"},
        "match different students": {"id": "s001", "email_address": "two@example.edu"},
        "has another id": {"id": "s999", "email_address": "one@example.edu"},
        "has another login": {"id": "s001", "claims": {f"{CLAIM}custom": {"login": "else"}}},
        "already matched to another account": {"id": "s002"},
    }
    for doubt, details in doubts.items():
        assert doubt not in lti.page
        assert "Waiting for the staff" in lti.launch(doubt, **details).text
        assert doubt in lti.page
    assert "<b>Student" not in lti.site.staff.get("/staff/lti").text


def test_staff_match_an_account_and_undo_that(lti):
    lti.launch("a", id="3")
    lti.launch("b", id="s999")
    tries = (("a", "nobody"), ("a", "003"), ("a", "s001"), ("b", "003"))
    replies = [lti.site.act("lti/match", account=account, student=student) for account, student in tries]
    assert [each.status_code for each in replies] == [400, 303, 400, 400]
    link = lti.launch("a").location
    assert link == lti.site.link("003")
    assert [lti.site.act("lti/undo", account="a", student="003").status_code for _ in range(2)] == [303, 400]
    assert lti.site.client.get(link).status_code == 404
    assert "Waiting for the staff" in lti.launch("a", id="003").text
    assert lti.launch("c", id="003").location == lti.site.link("003")


def test_staff_have_the_role_of_their_latest_launch(lti):
    def pages(browser):
        return [browser.get(path).status_code for path in ("/staff/lti", "/staff/team")]

    lti.launch("t", INSTRUCTOR, full_name="Instructor")
    first = lti.browser
    assert pages(first) == [200, 200]
    lti.launch("t", TA)
    assert pages(first) == pages(lti.browser) == [200, 403]
    assert [each.name for each in lti.site.course.access.staff()] == ["Instructor", "Instructor (2)"]
    lti.launch("t", LEARNER)
    assert pages(first) == pages(lti.browser) == [403, 403]
    lti.site.act("team/link", name="Instructor (2)", to="none")
    lti.launch("t", LEARNER)
    assert lti.launch("t", INSTRUCTOR).status_code == 403 and pages(lti.browser) == [403, 403]
    elsewhere = [f"{ROLES}institution/person#Instructor", f"{ROLES}system/person#Administrator"]
    assert lti.launch("u", [*elsewhere, f"{ROLES}membership#Mentor"], id="s001").status_code == 403
    assert lti.launch("u", elsewhere + LEARNER, id="s001").location == lti.site.link("s001")


def test_launches_that_are_not_for_this_course_and_moment_are_refused(lti):
    cases = [
        ("expired", {"lasts": -60}),
        ('"exp"', {"lasts": None}),
        ("not connected", {"context": "c2"}),
        ("not the issuer", {"claims": {"iss": "https://other.example"}}),
        ("Client id", {"claims": {"aud": "other"}}),
        ("another tool", {"claims": {"aud": ["tool", "other"], "azp": "other"}}),
        ("deployment", {"claims": {f"{CLAIM}deployment_id": "8"}}),
        ("LtiDeepLinkingRequest", {"claims": {f"{CLAIM}message_type": "LtiDeepLinkingRequest"}}),
        ("Expected", {"claims": {f"{CLAIM}roles": 5}}),
    ]
    for reason, details in cases:
        reply = lti.launch("a", INSTRUCTOR, **details)
        assert reply.status_code == 403 and reason in text_of(reply)
    assert len(lti.site.course.access.staff()) == 1 and "Nothing can be posted yet" in lti.page


def test_forged_launches_are_refused(lti):
    for key, algorithm in ((key_pair("forger")[0], "RS256"), (None, "none"), ("k" * 32, "HS256")):
        browser, form = lti.begin("a", id="s001")
        claims = jwt.decode(form["id_token"], options={"verify_signature": False})
        forged = jwt.encode(claims, key, algorithm, {"kid": jwt.get_unverified_header(form["id_token"])["kid"]})
        assert browser.post("/lti/launch", data=form | {"id_token": forged}).status_code == 403
    for token in ("", "a.b.c", "W10.W10.", "é"):
        browser, form = lti.begin("a", id="s001")
        assert browser.post("/lti/launch", data=form | {"id_token": token}).status_code == 403
    assert lti.site.client.get("/lti/login?iss=other&login_hint=a").status_code == 403
    assert "No student has come in" in lti.page


def test_a_launch_works_once_and_only_in_the_browser_that_began_it(lti, monkeypatch):
    browser, form = lti.begin("a", id="s001")
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda _: browser.post("/lti/launch", data=form).status_code, range(4))
    assert sorted(replies) == [303, 403, 403, 403]
    browser, fresh = lti.begin("a")
    assert "Nonce" in browser.post("/lti/launch", data=fresh | {"id_token": form["id_token"]}).text
    assert lti.site.client.post("/lti/launch", data=lti.begin("a")[1]).status_code == 403
    monkeypatch.setattr(handshake, "SECONDS_TO_RETURN", -1)
    assert "too old" in lti.launch("a").text


def test_over_https_the_cookie_of_a_launch_can_come_back_from_another_site(lti):
    reply = lti.site.client.get(lti.platform.login_address("a").replace("http:", "https:", 1))
    assert {"Secure", "HttpOnly", "SameSite=None"} <= set(reply.headers["Set-Cookie"].split("; "))


def test_only_the_page_that_offers_a_window_can_be_framed(lti):
    framed = lti.site.client.get(lti.platform.login_address("a"), headers={"Sec-Fetch-Dest": "iframe"})
    assert framed.headers["Content-Security-Policy"].endswith(f"frame-ancestors {lti.platform.address}")
    assert lti.launch("a").headers["Content-Security-Policy"].endswith("frame-ancestors 'none'")


def test_the_platforms_keys_are_kept_until_it_has_a_new_one(lti, monkeypatch):
    assert [lti.launch("a", id="s001").status_code for _ in range(2)] == [303, 303]
    assert lti.platform.calls.count("/mod/lti/certs.php") == 1
    monkeypatch.setattr(handshake, "SECONDS_BETWEEN_FETCHES", 0)
    lti.platform.use_key("second")
    lti.platform.before = lambda request: "<html>" if "certs" in request.path else None
    assert lti.launch("a").status_code == 403
    lti.platform.before = lambda request: None
    assert lti.launch("a").status_code == 303


def test_only_an_instructor_is_told_the_courses_id(lti):
    lti.site.edit("course.toml", plan(hw1="") + lti.platform.table(context=""))
    assert "One step is left" in lti.page
    assert 'context_id = "c1"' in text_of(lti.launch("t", INSTRUCTOR))
    assert lti.browser.get("/staff").status_code == 403
    for context in ("c1", ""):
        reply = lti.launch("a", id="s001", context=context)
        assert reply.status_code == 403 and "context_id" not in reply.text
