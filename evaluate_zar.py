"""Score a model: python evaluate_zar.py --model M --data FILE [--json]"""

from modeling_zar.console import run
from modeling_zar.scoring.run import main

if __name__ == "__main__":
    raise SystemExit(run(main))
