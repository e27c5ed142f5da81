# A short run from a trained model, to compare data and features: see docs/levers.md.
start_from: runs/base-2
train:
  model-labelled/ko-train.jsonl: 0.3
  model-labelled/ar-train.jsonl: 0.15
  ja-wac/id/train.id: 0.06
  es-ancora/es-train.jsonl: 0.04
  "{recipe}/../model-written/ko-train.jsonl": 0.35
  "{recipe}/../model-written/ar-train.jsonl": 0.25
  "{recipe}/../model-written/ja-train.jsonl": 0.6
  "{recipe}/../model-written/es-train.jsonl": 0.4
validation:
  - model-labelled/ko-validation.jsonl
  - model-labelled/ar-validation.jsonl
  - ja-wac/id/dev.id
  - es-ancora/es-validation.jsonl
  - "{recipe}/../model-written/ko-validation.jsonl"
  - "{recipe}/../model-written/ar-validation.jsonl"
  - "{recipe}/../model-written/ja-validation.jsonl"
  - "{recipe}/../model-written/es-validation.jsonl"
attn_implementation: eager
learning_rate: 3.0e-4
head_learning_rate: 5.0e-4
weight_decay: 0.01
per_device_train_batch_size: 2
num_train_epochs: 1
bf16: true
seed: 3
