import csv
import json
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.service import running
from tests.samples import pdf, saved
from tests.support import TEXT, TINY, eigenname, program

TRICKY = "🎉🎉 Angela Merkel sagt: <script>window.hacked = 1</script> Toni's Klub ist Real Madrid."
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


def visit(browser, service, **options):
    page = browser.new_page(**options)
    page.goto(service.url)
    expect(page.locator("#tagged mark").first).to_contain_text("Toni Kroos")
    return page


def submit(page, text):
    page.get_by_label("Text").fill(text)
    page.get_by_role("button", name="Find entities").click()
    expect(page.locator("#status")).to_contain_text("found")
    assert page.locator("#tagged").text_content() == text


def test_highlights_in_place_and_keeps_markup_as_text(browser, default_service):
    page = visit(browser, default_service)
    submit(page, TRICKY)
    expect(page.locator("#tagged > div > mark").first).to_have_text("Angela Merkel")
    expect(page.locator('#tagged mark[data-label="ORG"] mark[data-label="LOC"]')).to_have_text(
        "Madrid"
    )
    expect(page.locator("#legend")).to_contain_text("organisation")
    expect(page.locator("#status")).to_contain_text(f"{page.locator('#tagged mark').count()} found")
    assert page.evaluate("window.hacked") is None


@pytest.mark.parametrize("width", [360, 1280])
def test_a_click_on_a_name_steps_through_a_long_text_and_keeps_the_names_in_view(
    browser, default_service, width
):
    page = visit(browser, default_service, viewport={"width": width, "height": 720})
    submit(page, f"Er wohnt in Ulm. Angela Merkel kam. {'Es regnet heute. ' * 3000}Merkel ging.")
    first = page.locator("#frequencies tr").first
    assert first.inner_text().split() == ["Angela", "Merkel", "PER", "2"]
    first.get_by_role("button").click()
    page.get_by_role("button", name="Next mention").click()
    expect(page.locator("mark.chosen")).to_have_text(["Angela Merkel", "Merkel"])
    expect(page.locator("#position")).to_have_text("2 of 2")
    expect(page.locator("mark.current")).to_have_text("Merkel")
    expect(page.locator("mark.current")).to_be_in_viewport()
    expect(first).to_be_in_viewport()


def test_the_curl_command_gives_the_same_entities_for_a_long_text(browser, default_service):
    program("curl")
    page = visit(browser, default_service)
    submit(page, f"{TRICKY} $(exit 1) `false`\nEND\n{'Es regnet heute. ' * 12_000}")
    reply = subprocess.check_output("sh", input=page.locator("#curl").text_content().encode())
    names = [entity["text"] for entity in json.loads(reply)["results"][0]["entities"]]
    assert names == page.locator("#tagged > div > mark").all_text_contents()


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    return started.value.path().read_text("utf-8")


def test_a_file_is_opened_or_dropped_and_its_entities_saved(browser, default_service):
    page = visit(browser, default_service)
    file = {"name": "a.txt", "mimeType": "text/plain"}
    page.locator("#file").set_input_files(file | {"buffer": "🎉 Er wohnt in Köln.".encode()})
    expect(page.locator("#tagged mark")).to_have_text(["Köln"])
    (row,) = csv.DictReader(download(page, "Save CSV").splitlines())
    (entity,) = json.loads(download(page, "Save JSON"))["entities"]
    assert (row["name"], row["start"], entity["start"]) == ("Köln", "14", 14)
    page.locator("#file").set_input_files(file | {"buffer": "Köln".encode("cp1252")})
    expect(page.locator("#error")).to_contain_text("a.txt is not UTF-8")
    dropped = page.evaluate_handle(
        "t = new DataTransfer(); t.items.add(new File(['Sie wohnt in Bonn.'], 'b.txt')); t"
    )
    page.dispatch_event("#text", "drop", {"dataTransfer": dropped})
    expect(page.locator("#tagged mark")).to_have_text(["Bonn"])


def test_own_text_survives_an_example_and_a_reload_and_an_edit_dims_the_result(
    browser, default_service
):
    page = visit(browser, default_service)
    submit(page, "Er wohnt in Ulm.")
    page.get_by_role("button", name="Politik").click()
    page.reload()
    page.get_by_role("button", name="Back to what you had").click()
    expect(page.locator("#tagged mark")).to_have_text(["Ulm"])
    page.get_by_label("Text").fill("Er wohnt in Bonn.")
    expect(page.locator("#status")).to_contain_text("changed")
    expect(page.locator("#result[inert], #summary[inert], #terminal[inert]")).to_have_count(3)
    page.reload()
    expect(page.locator("#tagged mark")).to_have_text(["Bonn"])


def test_the_switch_replaces_names(browser, default_service):
    page = visit(browser, default_service)
    submit(page, "🎉 Angela Merkel wohnt in Ulm.")
    page.get_by_role("switch", name="Redact").check()
    expect(page.locator("#tagged mark")).to_have_text(["[PERSON 1]"])
    assert download(page, "Save text") == "🎉 [PERSON 1] wohnt in Ulm."
    assert json.loads(download(page, "Save key")) == {"[PERSON 1]": "Angela Merkel"}


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda route: route.abort(), "cannot be reached"),
        (lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), "status 502"),
        (lambda route: None, "did not answer within 30 seconds"),
    ],
)
def test_says_plainly_what_went_wrong(browser, default_service, answer, message):
    page = visit(browser, default_service)
    page.route("**/v1/entities", answer)
    page.clock.install()
    page.get_by_role("button", name="Find entities").click()
    if "seconds" in message:
        page.clock.fast_forward(31_000)
    expect(page.locator("#error")).to_contain_text(message)


def test_asks_for_the_models_again_and_describes_them(browser, default_service):
    page = browser.new_page()
    page.route("**/v1/models", lambda route: route.abort(), times=1)
    page.goto(default_service.url)
    expect(page.locator("#error")).to_contain_text("keeps trying")
    expect(page.locator("#model option:checked")).to_contain_text("Automatic")
    expect(page.locator("#error")).to_be_hidden()


def test_works_by_keyboard_and_says_which_language_it_found(browser, default_service):
    page = visit(browser, default_service)
    for key in ["Tab"] * 6 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#tagged mark").first).to_have_text("Ada Lovelace")
    expect(page.get_by_label("Model")).to_have_value("auto")
    expect(page.locator("#status")).to_contain_text("English")
    page.keyboard.press("Tab")
    page.keyboard.press("Control+A")
    page.keyboard.type("We flew to Paris.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#tagged mark")).to_have_text(["Paris"])


def test_fits_a_dark_phone_and_asks_no_other_host(browser, default_service):
    page = visit(
        browser, default_service, viewport={"width": 340, "height": 700}, color_scheme="dark"
    )
    submit(page, f"{TEXT} {'x' * 200}")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 23, 27)")
    asked = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert asked
    assert all(url.startswith(default_service.url) for url in asked)


def test_asks_for_the_key_of_a_guarded_service(browser):
    with running("--workers", "1", "--model", "germeval", "--api-key", "secret") as guarded:
        page = browser.new_page()
        page.goto(guarded.url)
        page.get_by_label("API key").fill("wrong")
        page.get_by_role("button", name="Find entities").click()
        expect(page.locator("#error")).to_have_text("That API key is wrong.")
        page.get_by_label("API key").fill("secret")
        submit(page, TEXT)
        assert "secret" not in page.locator("#curl").inner_text()


def test_the_command_lines_page_keeps_markup_as_text(browser):
    page = browser.new_page()
    page.set_content(eigenname("tag", "--format", "html", input=TRICKY).stdout)
    expect(page.locator("main")).to_contain_text(TRICKY)
    expect(page.locator("mark mark").last).to_have_text("Madrid")
    assert page.evaluate("window.hacked") is None


def test_the_standalone_page_has_a_title_a_legend_and_each_texts_place(browser, tmp_path):
    saved(tmp_path / "in/<b>.jsonl", '{"text": "Micha kommt"}\n{"text": "Ulm"}')
    saved(tmp_path / "in/c.pdf", pdf("Es regnet.", "Lena kommt"))
    page = browser.new_page()
    page.set_content(eigenname("tag", "in", "-m", TINY, "-f", "html", cwd=tmp_path).stdout)
    expect(page).to_have_title("Entities in in")
    expect(page.locator("h2")).to_have_text(
        ["in/<b>.jsonl, row 1", "in/<b>.jsonl, row 2", "in/c.pdf"]
    )
    expect(page.locator(".legend li")).to_have_text(["LOC place", "PER person"])
    expect(page.locator("hr[data-page='2'] + mark")).to_have_text("Lena")
    assert page.locator(".legend").bounding_box()["y"] < page.locator("main").bounding_box()["y"]


def test_the_report_filters_searches_and_shows_passages_and_neighbours(browser, tmp_path):
    saved(tmp_path / "in/<img src=x>.txt", "Angela Merkel besucht Köln. </script><img src=x>")
    saved(tmp_path / "in/b.txt", "Angela Merkel besucht Bonn. Angela Merkel besucht Köln.")
    saved(tmp_path / "in/c.txt", "Lena kommt")
    page = browser.new_page()
    page.set_content(eigenname("count", "in", "-m", TINY, "-f", "html", cwd=tmp_path).stdout)
    names, details = page.locator("#names button"), page.locator("#details")
    expect(names).to_have_text(["Angela Merkel", "Köln", "Bonn", "Lena"])
    expect(details.get_by_role("button")).to_have_text(["Köln", "Bonn"])
    page.get_by_label("Class").select_option("LOC")
    expect(names).to_have_text(["Köln", "Bonn"])
    page.get_by_label("Search").fill("koln")
    names.click()
    expect(details.locator("li")).to_have_text(["in/<img src=x>.txt (1)", "in/b.txt (1)"])
    expect(details.locator("blockquote").first).to_contain_text("Köln. </script><img src=x>")
    expect(page.locator("img")).to_have_count(0)
