"""Train a model from a recipe: python train.py recipes/quick.yaml"""

import sys

from modeling_zar.training.run import main

if __name__ == "__main__":
    main(sys.argv[1:])
