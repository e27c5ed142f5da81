"""Publish to the Hub: python hub/publish.py model|space|dataset USER/NAME [--dry-run] [--private]"""

from modeling_zar.console import run
from modeling_zar.hub.publishing import main

if __name__ == "__main__":
    raise SystemExit(run(main))
