"""Validate trained adapters as training does, with their weights averaged or with another left context.

python benchmarks/levers.py runs/base-2/checkpoint-{1536,2304} --data_dir DIR
"""

import argparse
import json

import torch

import modeling_zar
from modeling_zar.training.recipe import parse_recipe
from modeling_zar.training.validation import validate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", help="several are averaged")
    parser.add_argument("--data_dir", required=True)
    parser.add_argument("--left_context", type=int)
    args = parser.parse_args()
    corpora = parse_recipe(["recipes/levers/continued.yaml", "--data_dir", args.data_dir]).validation
    resolve = modeling_zar.load(args.models[0], device="cpu")
    model = resolve.model
    with torch.no_grad():
        for count, name in enumerate(args.models[1:], 2):
            other = modeling_zar.load(name, device="cpu").model.state_dict()
            for key, weight in model.named_parameters():
                weight.lerp_(other[key], 1 / count)
    model.encoder.to(torch.bfloat16)
    model.config.left_context = args.left_context or model.config.left_context
    sets = {"/".join(corpus.path.with_suffix("").parts[-2:]): corpus.read() for corpus in corpora}
    print(json.dumps(validate(model, resolve.tokenizer, sets)))


if __name__ == "__main__":
    main()
