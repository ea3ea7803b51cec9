"""The practice page, as a student uses it on a phone, under a sub-path."""

import json
import re

import pytest
from playwright.sync_api import expect

from grader.assignments import built_in
from grader.practice.pencil import version_of
from grader.site.practice.folder import write_practice
from grader.site.practice.runtime import DISTRIBUTION, LOCK
from tests.book.practice.serving import served
from tests.grader.assignments.harness import problem_in

RIGHT_SSE = "def sse(X):\n    return ((X - X.mean(axis=0)) ** 2).sum()"
WITH_SCIPY = """from scipy.spatial.distance import pdist
def sse(X):
    return (pdist(X) ** 2).sum() / len(X)"""


@pytest.fixture(scope="module")
def shared_page(open_page, server):
    return open_page(server)


@pytest.fixture
def page(shared_page, server):
    """A page without progress. Its Python may be running already, which saves time."""
    server.broken.clear()
    shared_page.evaluate("localStorage.clear()")
    shared_page.goto("practice/index.html#notebook")
    expect(shared_page.locator("h1")).to_have_text("Check a notebook")
    return shared_page


def visit(page, view):
    before = page.locator("main > *").element_handle()
    page.goto(f"practice/index.html#{view}")
    page.wait_for_function("view => !view.isConnected", arg=before)


def write(page, code):
    page.locator(".cm-content").press("ControlOrMeta+a")
    page.keyboard.insert_text(code)


def press(page, name):
    """Press a button, and return the place of the result once Python has replied."""
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_function("!document.querySelector('[aria-busy=true]')")
    return page.locator(".result").last


def checked(page, code):
    write(page, code)
    return press(page, "Check")


def record_of(page, key):
    stored = page.evaluate("({ ...localStorage })")
    return next((json.loads(text) for name, text in stored.items() if name.endswith(key)), {})


def assert_sound(page, axe):
    for theme, rules in [("dark", ["color-contrast"]), ("light", None)]:
        page.emulate_media(color_scheme=theme)
        assert axe(page, rules) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_wrong_function_is_explained_and_then_put_right(page, axe):
    visit(page, "function/sse")
    page.get_by_role("button", name="Show hint 1").click()
    wrong = RIGHT_SSE.replace("axis=0", "").replace("return", "print('<b>', len(X)); return")
    result = checked(page, wrong)
    expect(result).to_contain_text("The mistake:")
    expect(result.locator("pre").last).to_contain_text("<b> ")
    expect(result.get_by_role("img")).to_have_count(2)
    expect(result.get_by_role("link")).to_have_attribute("href", re.compile(r"\.\./notebooks/05"))
    assert_sound(page, axe)

    visit(page, "")
    expect(page.locator(".again li")).to_contain_text("sse: ")
    assert_sound(page, axe)
    page.get_by_role("link", name="Practise what I got wrong").click()
    expect(page.locator(".cm-content")).to_contain_text("print('<b>'")
    expect(page.locator(".hints > li")).to_have_count(1)
    expect(checked(page, RIGHT_SSE)).to_contain_text("Full marks")
    visit(page, "")
    expect(page.locator(".again")).to_be_hidden()
    expect(page.locator(".topic", has_text="ward_increment")).to_contain_text("1 of ")


def test_the_keyboard_runs_checks_and_leaves_the_editor(page):
    visit(page, "function/sse")
    expect(page.locator("h1")).to_be_focused()
    write(page, RIGHT_SSE)
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".result")).to_contain_text("The examples pass", timeout=120_000)
    page.keyboard.press("ControlOrMeta+Enter")
    expect(page.locator(".result")).to_contain_text("Full marks")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Check")).to_be_focused()


def test_a_pencil_problem_is_marked_once_and_drawn_again(page, axe):
    visit(page, "pencil/reading")
    page.locator(".question svg").wait_for()
    number = record_of(page, "pencil/reading")["number"]
    instance = version_of(problem_in("dendrogram", "reading"), number)
    for answers in (next(iter(instance.slips.values())), instance.key):
        for name, value in answers.items():
            page.locator(f"[name={name}]").fill(str(value))
        result = press(page, "Mark")
        expect(result).to_contain_text("Full marks" if answers is instance.key else "The mistake")
    expect(result).to_contain_text("The working")
    expect(page.locator("form")).to_contain_text("0 of 1 right at the first try")
    assert_sound(page, axe)

    question = page.locator(".question").inner_html()
    expect(press(page, "New numbers")).to_be_empty()
    assert page.locator(".question").inner_html() != question
    expect(page.locator(".blank input").first).to_be_empty()


def test_a_written_answer_is_marked_by_its_author(page, axe):
    visit(page, "written/ward")
    page.get_by_label("Your answer", exact=True).fill("My own words")
    expect(page.get_by_text("A model answer", exact=True)).to_be_hidden()
    page.get_by_role("button", name="Compare").click()
    page.get_by_role("checkbox").first.check()
    page.get_by_role("button", name="Record").click()
    assert 0 < record_of(page, "written/ward")["share"] < 1
    assert_sound(page, axe)


def test_a_dropped_notebook_is_checked(page, axe):
    cells = [f"%matplotlib inline\n{built_in('ward').code[0].source}", "1 / 0"]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": text} for text in cells]})
    dragged = page.evaluate_handle(
        """text => {
          const data = new DataTransfer();
          data.items.add(new File([text], "mine.ipynb"));
          return data;
        }""",
        notebook,
    )
    page.dispatch_event(".drop-zone", "drop", {"dataTransfer": dragged})
    expect(page.locator(".mark")).to_have_count(4, timeout=120_000)
    expect(page.locator(".mark").first).to_contain_text("2 / 2")
    expect(page.locator(".result")).to_contain_text("ZeroDivisionError")
    assert_sound(page, axe)


def test_scipy_is_loaded_on_demand_and_a_failed_load_is_no_wrong_answer(page, server):
    visit(page, "function/sse")
    server.broken.append("scipy")
    expect(checked(page, WITH_SCIPY)).to_contain_text("Not marked, because your code needs scipy")
    expect(press(page, "Run")).to_contain_text("scipy could not be downloaded")
    assert "tries" not in record_of(page, "function/sse")
    server.broken.clear()
    expect(press(page, "Check")).to_contain_text("Full marks")


def test_own_data_is_in_a_scratch_pad_that_can_plot(page, axe):
    visit(page, "pencil/own_quakes")
    write(page, "import matplotlib.pyplot as plt\nplt.plot(quake_sample)\nquake_sample.shape")
    press(page, "Run")
    expect(page.locator(".result").first).to_contain_text("(120, 2)")
    expect(page.get_by_alt_text("A plot from your code")).to_have_js_property("naturalWidth", 1)
    assert_sound(page, axe)


def test_our_modules_are_not_compiled_in_the_browser_and_keep_their_source(page):
    visit(page, "scratch")
    script = [
        "import inspect, sys",
        "compiled = []",
        "sys.addaudithook(lambda event, args: event == 'compile' and compiled.append(args[1]))",
        "assert 'grader.assignments.ward.sse' not in sys.modules",
        "from grader.assignments.ward.sse import sse",
        "ours = [name for name in compiled if '/course/' in str(name)]",
        "print(ours, inspect.getsource(sse)[:7])",
    ]
    write(page, "\n".join(script))
    expect(press(page, "Run").locator("pre").first).to_have_text("[] def sse")


def test_the_scratch_pad_loads_a_library_that_a_draft_needs(page):
    visit(page, "function/k_dist")
    write(page, "from scipy.spatial.distance import pdist\ndef gap(X): return pdist(X).max()")
    visit(page, "pencil/own_quakes")
    write(page, "print(gap([[0, 0], [30, 40]]))")
    press(page, "Run")
    expect(page.locator(".result pre").first).to_have_text("50.0")


def test_a_library_is_loaded_even_if_the_worker_was_just_replaced(open_page, server):
    page = open_page(server, "practice/index.html#scratch")
    write(page, "kept = np.empty(7 * 10**7)\nimport scipy\nprint('loaded')")
    expect(press(page, "Run")).to_contain_text("loaded")


def test_the_page_outlives_endless_greedy_and_fatal_code(page):
    visit(page, "function/sse")
    write(page, "while True:\n    print('again and again')")
    expect(press(page, "Run")).to_contain_text("Stopped after 5 seconds")
    write(page, "kept = []\nwhile True:\n    kept.append(np.empty(10**7))")
    expect(press(page, "Run")).to_contain_text("MemoryError")
    write(page, "import os\nos._exit(1)")
    expect(press(page, "Check")).to_contain_text("Python crashed or exited")

    write(page, "import itertools\nsum(itertools.repeat(0))")  # which no signal interrupts
    page.get_by_role("button", name="Check").click()
    page.get_by_text("Checking…").wait_for()
    expect(press(page, "Stop")).to_contain_text("Stopped. Nothing was marked")
    page.clock.install()
    page.get_by_role("button", name="Check").click()
    page.get_by_text("Checking…").wait_for()
    page.clock.run_for(60_000)
    expect(page.locator(".result")).to_contain_text("Your code did not finish")
    assert "tries" not in record_of(page, "function/sse")
    expect(checked(page, RIGHT_SSE)).to_contain_text("Full marks")


def test_a_failed_download_of_python_is_reported_and_can_be_tried_again(open_page, server):
    server.broken[:] = [".wasm"]
    page = open_page(server, "practice/index.html#pencil/block")
    expect(page.locator(".question")).to_contain_text("Python could not start")
    server.broken.clear()
    page.get_by_role("button", name="New numbers").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.locator(".question table").wait_for()
    page.close()


def test_work_survives_a_reload_and_a_file_but_no_damaged_file_is_loaded(open_page, server):
    server.requests.clear()
    page = open_page(server, "practice/index.html#written/ward")
    page.get_by_role("textbox").fill("Mine ✓")
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value("Mine ✓")
    visit(page, "")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save to a file").click()
    saved = download.value.path().read_text("utf-8")
    page.get_by_role("button", name="Erase all").click()

    def load(text):
        file = {"name": "p.json", "mimeType": "application/json", "buffer": text.encode()}
        page.locator("input[type=file]").set_input_files(file)

    for number, damaged in enumerate([saved[:-9], "null", saved.replace('"Mine ✓"', "[]")]):
        load(damaged)
        expect(page.get_by_role("status")).to_contain_text("Nothing was changed")
        assert record_of(page, "written/ward") == {}, number
        page.get_by_role("button", name="Erase all").click()
    load(saved)
    expect(page.get_by_role("status")).to_contain_text("Loaded your work on 1 problem.")
    assert record_of(page, "written/ward") == {"draft": "Mine ✓"}
    assert [path for path in server.requests if "runtime" in path] == []


def test_from_a_file_it_says_how_to_serve_the_site(browser, practice_site, axe):
    page = browser.new_page()
    page.goto((practice_site / "practice/index.html").as_uri())
    expect(page.get_by_text("python -m http.server")).to_be_visible()
    assert axe(page) == []
    page.close()


def test_without_functions_the_page_offers_none(practice_site, open_page, tmp_path):
    write_practice(tmp_path / "practice", functions=False)
    with served(tmp_path) as server:
        page = open_page(server, "practice/index.html#function/sse")
        expect(page.locator(".topic")).to_have_count(6)
        expect(page.locator("a[href^='#function'], a[href='#notebook']")).to_have_count(0)


@pytest.mark.slow
def test_the_page_is_small_and_only_libraries_on_demand_come_from_elsewhere(practice_site):
    assert sum(path.stat().st_size for path in practice_site.rglob("*")) < 25_000_000
    runtime = practice_site / "practice/runtime"
    packages = json.loads((runtime / LOCK).read_bytes())["packages"]
    assert (runtime / packages.pop("numpy")["file_name"]).is_file()
    assert {"scipy", "matplotlib"} <= set(packages)
    for entry in packages.values():
        assert entry["file_name"].startswith(DISTRIBUTION)
        assert len(entry["sha256"]) == 64
        assert set(entry["depends"]) <= {"numpy", *packages}
