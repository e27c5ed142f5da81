"""The page, its API route, and the command that serves them."""

import argparse
import base64
import io
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from ..corpora import corefud_writer, jsonl
from ..loading import load
from ..model.errors import ZarError
from ..model.pipeline import ZeroAnaphoraPipeline
from ..model.restoring import DEFAULT_THRESHOLD
from ..rendering import escape, to_html

MAX_CHARACTERS, MAX_QUEUE, MAX_UPLOAD = 20_000, 32, "100kb"
EXAMPLES = {
    "한국어": "민준은 시장에서 수박을 샀다. 집에 와서 동생과 나누어 먹었다.",
    "العربية": "وصلت المهندسة إلى الموقع صباحا. فحصت الجسر بعناية. ثم كتبت تقريرا وأرسلته إلى المدير.",
    "日本語": "直子は古いカメラを見つけた。店に持っていって直した。今は毎週末、海の写真を撮っている。",
    "Español": "Carmen adoptó un perro viejo. Cojeaba un poco. Lo llevó al veterinario y le compró una manta.",
}
_INTRODUCTION = """# Zero anaphora
Korean, Arabic, Japanese and Spanish leave subjects and objects unsaid. Each **∅** is one of them, in its place.
Point at it, or reach it with Tab, to light its antecedent and its chain."""
_CSS = """
.gradio-container {max-width: 60rem !important; margin: auto; width: 100%}
.gradio-container textarea {unicode-bidi: plaintext; text-align: start !important}
.zar-download {display: inline-block; margin: .3em .6em 0 0; padding: .4em .9em; border: 1px solid #888;
  border-radius: .4em}
"""


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise gr.Error("The input must be a text.", print_exception=False)
    if len(text) > MAX_CHARACTERS:
        message = f"The text has {len(text):,} characters; the limit here is {MAX_CHARACTERS:,}."
        raise gr.Error(message, print_exception=False)
    return text


def _uploaded(path: str) -> str:
    try:
        return _checked(Path(path).read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise gr.Error("The file is not UTF-8 text: save it as UTF-8.", print_exception=False) from error


def _downloads(result: dict[str, Any]) -> str:
    """Links that hold the files themselves, so that no result is stored on the server."""
    conllu = io.StringIO()
    corefud_writer.write([jsonl.from_record(result)], conllu, Counter())
    files = {"JSON": ("json", json.dumps(result, ensure_ascii=False)), "CoNLL-U": ("conllu", conllu.getvalue())}
    return "".join(
        f'<a class="zar-download" download="zeros.{suffix}" href="data:application/octet-stream;base64,'
        f'{base64.b64encode(content.encode(errors="backslashreplace")).decode()}">Download {label}</a>'
        for label, (suffix, content) in files.items()
    )


def build_app(pipeline: ZeroAnaphoraPipeline) -> gr.Blocks:
    def resolve(text: str, threshold: float | None = None, every_zero: bool = False, language: str = "") -> dict:
        """Find, resolve and restore the omitted arguments of a text."""
        try:
            return pipeline(_checked(text), threshold=threshold, every_zero=every_zero, language=language or None)
        except ZarError as error:
            raise gr.Error(escape(error), print_exception=False) from error

    def show(text: str, threshold: float, default: bool, every_zero: bool, language: str) -> tuple[str, str, str]:
        result = resolve(text, None if default else threshold, every_zero, language)
        return to_html(result, restored=False), result["restored"], _downloads(result)

    with gr.Blocks(title="Zero anaphora", analytics_enabled=False, delete_cache=(600, 600)) as app:
        gr.Markdown(_INTRODUCTION)
        text = gr.Textbox(label="Text", info=f"Up to {MAX_CHARACTERS:,} characters", lines=3, elem_id="text")
        with gr.Row():
            examples = [gr.Button(name, size="sm", min_width=60) for name in EXAMPLES]
        with gr.Row():
            run = gr.Button("Resolve", variant="primary", scale=2, min_width=120)
            upload = gr.UploadButton("Upload .txt", file_types=[".txt"], scale=1, min_width=120)
        marked = gr.HTML(apply_default_css=False)
        restored = gr.Textbox(label="Restored text", buttons=["copy"], interactive=False, lines=2, elem_id="restored")
        default = gr.Checkbox(True, label="Use the model's own threshold for the language")
        about = "The lowest score at which a name is written back"
        threshold = gr.Slider(0, 1, DEFAULT_THRESHOLD, step=0.05, label="Threshold", info=about)
        with gr.Row():
            choices = [("Identify it", ""), *((code, code) for code in pipeline.model.config.languages)]
            language = gr.Dropdown(choices, value="", label="Language")
            every_zero = gr.Checkbox(label="Write the name at every zero")
        downloads = gr.HTML(apply_default_css=False)

        action: dict[str, Any] = {
            "fn": show,
            "inputs": [text, threshold, default, every_zero, language],
            "outputs": [marked, restored, downloads],
            "api_visibility": "private",
            "concurrency_id": "model",
        }
        threshold.change(lambda: False, None, default, api_visibility="private", show_progress="hidden")
        gr.on(
            [run.click, text.submit, threshold.change, default.change, every_zero.input, language.input],
            trigger_mode="always_last",
            **action,
        )
        upload.upload(_uploaded, upload, text, api_visibility="private").success(**action)
        for button in examples:
            button.click(lambda name: EXAMPLES[name], button, text, api_visibility="private").success(**action)
        gr.api(resolve, api_name="resolve", concurrency_id="model")
    return app.queue(max_size=MAX_QUEUE)


def launch(app: gr.Blocks, **options: Any) -> str:
    """Serve the app, on loopback unless `server_name` or GRADIO_SERVER_NAME says otherwise, and return its URL."""
    theme = gr.themes.Default(font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"])
    fixed = {"share": False, "enable_monitoring": False, "ssr_mode": False, "max_file_size": MAX_UPLOAD}
    return app.launch(theme=theme, css=_CSS, **fixed, **options)[1]


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(description="Serve the demo.", allow_abbrev=False)
    parser.add_argument("--model", help="base (the default), small, large, a folder or a Hub id")
    parser.add_argument("--device", help="default: an accelerator where there is one")
    parser.add_argument("--host", help="default: 127.0.0.1")
    parser.add_argument("--port", type=int, help="default: the first free one from 7860")
    args = parser.parse_args(argv)
    launch(build_app(load(args.model, device=args.device)), server_name=args.host, server_port=args.port)
