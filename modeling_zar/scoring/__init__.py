"""The metrics. `evaluate.load(metric_path(name))` loads one as an `evaluate` module, without a network."""

from pathlib import Path

__all__ = ["metric_path"]


def metric_path(name: str) -> str:
    """The file of the module `zeros`, `coreference` or `corefud`."""
    modules = {path.stem.removeprefix("zar_"): path for path in (Path(__file__).parent / "modules").glob("zar_*.py")}
    if name not in modules:
        raise ValueError(f"unknown metric {name!r}: choose from {', '.join(sorted(modules))}")
    return str(modules[name])
