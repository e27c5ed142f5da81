# The bundled model's second stage, after base.yaml: python train.py recipes/base-2.yaml --data_dir CORPORA
start_from: runs/base
train:
  model-labelled/ko-train.jsonl: 0.7
  model-labelled/ar-train.jsonl: 0.5
  ja-wac/id/train.id: 0.45
  es-ancora/es-train.jsonl: 0.3
  "{recipe}/model-written/ko-train.jsonl": 1
  "{recipe}/model-written/ar-train.jsonl": 1
  "{recipe}/model-written/ja-train.jsonl": 1.5
  "{recipe}/model-written/es-train.jsonl": 1.5
  "{recipe}/everyday/ko-train.jsonl": 0.7
  "{recipe}/everyday/ar-train.jsonl": 0.7
  "{recipe}/everyday/ja-train.jsonl": 0.7
  "{recipe}/everyday/es-train.jsonl": 0.7
validation:
  - model-labelled/ko-validation.jsonl
  - model-labelled/ar-validation.jsonl
  - ja-wac/id/dev.id
  - es-ancora/es-validation.jsonl
  - "{recipe}/model-written/ko-validation.jsonl"
  - "{recipe}/model-written/ar-validation.jsonl"
  - "{recipe}/model-written/ja-validation.jsonl"
  - "{recipe}/model-written/es-validation.jsonl"
joined_share: 0.35
calibrate: true
attn_implementation: eager
learning_rate: 4.0e-4
head_learning_rate: 6.0e-4
weight_decay: 0.01
per_device_train_batch_size: 2
num_train_epochs: 3
bf16: true
save_float16: true
eval_strategy: epoch
save_strategy: epoch
seed: 2
