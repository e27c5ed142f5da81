"""Serve the demo on this machine: python app.py"""

from modeling_zar.console import run
from modeling_zar.space.app import main

if __name__ == "__main__":
    raise SystemExit(run(main))
