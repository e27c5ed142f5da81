"""Train a model from a recipe: python train.py recipes/quick.yaml"""

from modeling_zar.console import run
from modeling_zar.training.run import main

if __name__ == "__main__":
    raise SystemExit(run(main))
