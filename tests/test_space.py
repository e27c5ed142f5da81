"""The app and the HTML file, in headless Chromium, with the bundled model."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect, sync_playwright

import modeling_zar
from modeling_zar.corpora.formats import read_corpus
from modeling_zar.rendering import page as html_page
from modeling_zar.space.app import EXAMPLES, MAX_CHARACTERS, build_app, launch

TEXT = "La maestra abrió la ventana. Después borró la pizarra."
MARKUP = "<script>window.ran=1</script><img src=x onerror='window.ran=1'> <b>sí</b> ${window.ran=1} {{value}} &amp;"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def resolve():
    return modeling_zar.load()


@pytest.fixture(scope="module")
def url(resolve):
    app = build_app(resolve)
    yield launch(app, prevent_thread_lock=True, quiet=True)
    app.close()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    context = browser.new_context()
    context.route(lambda address: address.startswith("http") and "//127.0.0.1:" not in address, lambda r: r.abort())
    yield context.new_page()
    context.close()


def submit(page, url, text):
    page.goto(url)
    page.locator("#text textarea").fill(text)
    page.get_by_role("button", name="Resolve", exact=True).click()
    expect(page.locator(".zar-text")).to_be_visible()


def test_twenty_clients_at_once_get_their_own_answers(url, resolve):
    texts = [f"La maestra abrió {count} ventanas. Después salió." for count in range(2, 22)]
    with ThreadPoolExecutor(len(texts)) as pool:
        clients = list(pool.map(lambda _: Client(url, verbose=False, analytics_enabled=False), texts))
        answers = list(pool.map(lambda client, text: client.predict(text, api_name="/resolve"), clients, texts))
    assert answers == [resolve(text) for text in texts]


def test_api(url, resolve):
    assert url.startswith("http://127.0.0.1:")
    client = Client(url, verbose=False, analytics_enabled=False)
    assert client.predict(TEXT, 1.0, api_name="/resolve") == resolve(TEXT, threshold=1.0)
    with pytest.raises(AppError, match="limit"):
        client.predict("a" * (MAX_CHARACTERS + 1), api_name="/resolve")


def test_pointing_or_focusing_lights_the_antecedent(page, url):
    submit(page, url, TEXT)
    zero, antecedent = page.locator(".z"), page.locator(".m", has_text="La maestra")
    expect(antecedent).to_have_css("outline-style", "none")
    zero.hover()
    expect(antecedent).to_have_css("outline-style", "double")
    page.mouse.move(0, 0)
    expect(antecedent).to_have_css("outline-style", "none")
    page.get_by_role("button", name="Upload").focus()
    page.keyboard.press("Tab")
    expect(zero).to_be_focused()
    expect(antecedent).to_have_css("outline-style", "double")


def test_upload_threshold_and_downloads(page, url, resolve, tmp_path):
    (tmp_path / "in.txt").write_bytes(TEXT.encode("utf-8-sig"))
    page.goto(url)
    page.locator("input[type=file]").set_input_files(tmp_path / "in.txt")
    restored = page.locator("#restored textarea")
    expect(restored).to_have_value(TEXT.replace("borró", "la maestra borró"))
    for label, name in (("JSON", "out.json"), ("CoNLL-U", "out.conllu")):
        with page.expect_download() as download:
            page.get_by_text(f"Download {label}").click()
        download.value.save_as(tmp_path / name)
    assert json.loads((tmp_path / "out.json").read_text("utf-8")) == resolve(TEXT)
    assert next(read_corpus(tmp_path / "out.conllu")).text == TEXT
    page.get_by_label("number input for Threshold").fill("1")
    expect(restored).to_have_value(TEXT)


def test_arabic_runs_right_to_left_at_phone_width(page, url):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(url)
    page.get_by_role("button", name="العربية").click()
    expect(page.locator("#text textarea")).to_have_value(EXAMPLES["العربية"])
    expect(page.locator(".zar-text")).to_have_css("direction", "rtl")
    expect(page.locator("#restored textarea")).to_have_css("unicode-bidi", "plaintext")
    table = page.locator(".zar table").bounding_box()
    assert table["x"] + table["width"] <= 360


@pytest.mark.parametrize("where", ["app", "file"])
def test_users_text_stays_text(page, url, resolve, tmp_path, where):
    text = f"{TEXT} {MARKUP}"
    if where == "app":
        submit(page, url, text)
    else:
        record = {"id": MARKUP, "text": text, "language": "es", "predicates": [[len(TEXT) + 1, len(text)]]}
        (tmp_path / "out.html").write_text("".join(html_page([resolve(record)])), "utf-8")
        page.goto((tmp_path / "out.html").as_uri())
    shown = page.locator(".zar-text").first.evaluate(
        "p => { p.querySelectorAll('.z').forEach(zero => zero.remove()); return p.textContent }"
    )
    assert shown == text
    assert page.locator(".zar :is(script, img, b)").count() == 0
    assert page.evaluate("window.ran") is None


def test_notebooks_get_the_same_rendering(resolve):
    result = resolve(TEXT)
    assert modeling_zar.to_html(result)._repr_html_() in "".join(html_page([result]))
