"""Resolve the short stories of stories.jsonl, which no model is trained or tuned on, and print them to be read.

A story is right when the model finds exactly its omitted subjects, each with its referent.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

import modeling_zar
from zar_cli import MODEL_HELP


def is_right(result: dict[str, Any]) -> bool:
    expected = result["meta"]["referents"]
    found = {
        zero["predicate"]["text"]: [zero["outside"]]
        if zero["outside"]
        else [mention["text"] for mention in result["entities"][zero["entity"]]["mentions"]]
        for zero in result["zeros"]
        if zero["role"] == "subject"
    }
    return found.keys() == expected.keys() and all(expected[verb] in names for verb, names in found.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help=MODEL_HELP)
    resolve = modeling_zar.load(parser.parse_args().model)
    stories = list(map(json.loads, Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines()))
    right = Counter[str]()
    for story, result in zip(stories, resolve([story | {"language": None} for story in stories]), strict=True):
        right[story["language"]] += is_right(result)
        print("right" if is_right(result) else "WRONG", result["restored"])
    for language, count in Counter(story["language"] for story in stories).items():
        print(f"{language}: {right[language]} of {count}")


if __name__ == "__main__":
    main()
