import json
import shutil
import urllib.error
import urllib.request
from contextlib import ExitStack
from threading import Event

import pytest
from playwright.sync_api import expect, sync_playwright

from athletic.tuning.desk import Desk
from athletic.tuning.server import serving

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def serve(begin):
    with ExitStack() as stack:

        def serve(**options):
            tuner, closed = begin(**options), Event()
            tuner.advance()
            return tuner, stack.enter_context(serving(Desk(tuner), closed)), closed

        yield serve


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    expect.set_options(timeout=20_000)
    with browser.new_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors


def post(address, command, body, **headers):
    root, secret = address.split("#")
    headers = {"X-Secret": secret, "Content-Type": "application/json"} | headers
    request = urllib.request.Request(f"{root}api/{command}", json.dumps(body).encode(), headers)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return response.status, json.load(response)
    except urllib.error.HTTPError as error:
        with error:
            return error.code, json.load(error)


def written(tuner, kind):
    return [record for record in map(json.loads, tuner.study.path.read_text().splitlines()) if record["kind"] == kind]


def test_a_whole_study_by_click_and_key(serve, page):
    tuner, address, closed = serve(comparisons=3, blind=1)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(address)
    expect(page.locator("#b .caption")).to_contain_text("<img src=x")
    expect(page.locator("#a dl")).to_contain_text("<img src=x")
    first = page.locator("#a canvas").evaluate("canvas => canvas.toDataURL()")
    while page.locator("#a canvas").evaluate("canvas => canvas.toDataURL()") == first:
        page.wait_for_timeout(20)
    page.select_option("#a .rating", "4")
    page.select_option("#suggestion", label="lower colour")
    page.click("text=A is better")
    for key, comparison in (("t", 2), ("u", 3), ("h", 2), ("b", 3)):
        expect(page.locator("#count")).to_have_text(f"Comparison {comparison} of 3")
        expect(page.locator("#curves figure")).to_have_count(2)
        page.keyboard.press(key)
    expect(page.locator("#count")).to_have_text("Blind comparison 1 of 1")
    expect(page.locator("#a dd, #b dd, #curves figure")).to_have_count(0)
    page.keyboard.press(tuner.history.open.question.favourite)
    expect(page.locator("#verdict")).to_contain_text("won 1, tied 0 and lost 0")
    page.click("#close")
    assert closed.wait(20) and tuner.out.exists()
    answers = written(tuner, "answer")
    assert [answer["choice"] for answer in answers[:4]] == ["a", "tie", "b_fell", "b"]
    assert (answers[0]["ratings"], answers[0]["suggestion"]) == (
        {"a": 4},
        {"parameter": "colour", "direction": "lower"},
    )
    assert (answers[1]["ratings"], answers[1].get("suggestion")) == ({}, None)
    assert not page.locator("img").count()
    assert all(url.startswith(address.split("#")[0]) for url in requested)


def test_the_robot_runs_only_on_go_and_space_stops_it(serve, lamp, page):
    lamp.live = True
    tuner, address, _ = serve()
    question = tuner.advance()
    page.goto(address)
    expect(page.locator("[data-choice=a]")).to_be_disabled()
    expect(page.locator("#b .go")).to_be_enabled()
    page.press("#a .rating", "2")
    expect(page.locator("#a .rating")).to_have_value("2")
    assert not lamp.log
    for side in "ab":
        page.click(f"#{side} .go")
        expect(page.locator(f"#{side} .outcome")).to_have_text("running…")
        expect(page.locator("#a .rating")).to_be_disabled()
        page.keyboard.press("Space") if side == "a" else page.click("#stop")
        expect(page.locator(f"#{side} .outcome")).to_have_text("stopped")
    page.click("[data-choice=a]")
    expect(page.locator("#count")).to_have_text("Comparison 2 of 25")
    page.set_viewport_size({"width": 800, "height": 400})
    page.locator("#curves").scroll_into_view_if_needed()
    page.keyboard.press("Escape")
    expect(page.locator("#notice")).to_have_text("Stopped.")
    expect(page.locator("#notice")).to_be_in_viewport()
    assert lamp.log == [question.a, "stop", question.b, "stop", "stop"]


def test_a_page_from_another_origin_can_do_nothing(serve, lamp, browser, caplog):
    lamp.live = True
    tuner, address, _ = serve()
    root, before = address.split("#")[0], tuner.study.path.read_bytes()
    other_origin = root.replace("127.0.0.1", "localhost") + "style.css"
    script = """([url, turn]) => Promise.allSettled(["cors", "no-cors"].map((mode) => fetch(url, {mode,
        method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify({turn, side: "a"})})))"""
    with browser.new_page(bypass_csp=True) as other:
        other.goto(other_origin)
        caplog.set_level("INFO", "werkzeug")
        other.evaluate(script, [f"{root}api/go", tuner.history.turn])
    assert any("POST /api/go" in line and " 403 " in line for line in caplog.messages)
    assert not lamp.log and tuner.study.path.read_bytes() == before


def test_requests_need_the_secret_the_origin_and_the_host(serve):
    tuner, address, _ = serve()
    body = {"turn": tuner.history.turn, "answer": {"choice": "a"}}
    assert address.startswith("http://127.0.0.1:")
    assert post(address, "answer", body, **{"X-Secret": ""})[0] == 403
    assert post(address, "answer", body, Origin="http://elsewhere.invalid")[0] == 403
    assert post(address, "answer", body, Host="elsewhere.invalid")[0] == 400
    assert post(address, "answer", body | {"padding": "x" * 20_000})[0] == 413
    assert post(address, "answer", body | {"answer": {"choice": "c"}})[0] == 409
    assert post(address, "answer", [])[0] == 409
    assert not written(tuner, "answer")
    assert post(address, "answer", body)[0] == 200
    assert "earlier question" in post(address, "answer", body)[1]["error"]
    assert len(written(tuner, "answer")) == 1


def test_no_answer_or_second_start_while_the_robot_runs_and_closing_stops_it(begin, lamp):
    lamp.live = True
    tuner = begin()
    tuner.advance()
    turn = {"turn": tuner.history.turn}
    with serving(Desk(tuner), Event()) as address:
        assert "run A on the robot" in post(address, "answer", turn | {"answer": {"choice": "a"}})[1]["error"]
        assert post(address, "go", turn | {"side": "a"})[1]["running"] == "a"
        assert post(address, "go", turn | {"side": "b"})[0] == 409
        assert post(address, "answer", turn | {"answer": {"choice": "both_fell"}})[0] == 409
    assert [trial["outcome"] for trial in written(tuner, "trial")] == ["stopped"]
