"""Plot right names against restored zeros, from the JSON of `evaluate_zar.py`.

python benchmarks/names.py modeling_zar/weights/base/evaluation.json docs/names.png
"""

import argparse
import json
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("evaluation", type=Path)
    parser.add_argument("picture", type=Path)
    args = parser.parse_args()
    languages: dict[str, dict[str, Any]] = {}
    for group in json.loads(args.evaluation.read_text(encoding="utf-8"))["groups"]:
        languages.setdefault(group["language"], group["names"])  # a language's genres follow its total
    figure = Figure(figsize=(5.5, 3.6), layout="constrained")
    axes = figure.subplots()
    for language, names in languages.items():
        (line,) = axes.plot(names["recalls"], names["precisions"], label=f"{language}, {names['threshold']}")
        axes.plot(names["recall"], names["precision"], "o", color=line.get_color())
    axes.axhline(90, color="grey", linestyle="--", linewidth=0.8)
    axes.set(xlabel="restorable zeros restored, %", ylabel="written names that are right, %", xlim=(0, 100))
    axes.legend(frameon=False, title="dot: the default threshold")
    figure.savefig(args.picture, dpi=120)


if __name__ == "__main__":
    main()
