# The bundled model's third stage, after base-2.yaml: python train.py recipes/base-3.yaml --data_dir CORPORA
start_from: runs/base-2
train:
  model-labelled/ko-train.jsonl: 0.7
  model-labelled/ar-train.jsonl: 0.45
  ja-wac/id/train.id: 0.25
  es-ancora/es-train.jsonl: 0.25
  "{recipe}/model-written/ko-train.jsonl": 0.45
  "{recipe}/model-written/ko-train-2.jsonl": 1
  "{recipe}/model-written/ar-train.jsonl": 0.45
  "{recipe}/model-written/ja-train.jsonl": 0.8
  "{recipe}/model-written/ja-train-2.jsonl": 1.3
  "{recipe}/model-written/es-train.jsonl": 0.8
  "{recipe}/everyday/ko-train.jsonl": 0.5
  "{recipe}/everyday/ar-train.jsonl": 0.5
  "{recipe}/everyday/ja-train.jsonl": 0.5
  "{recipe}/everyday/es-train.jsonl": 0.5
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
save_float16: true
eval_strategy: epoch
save_strategy: epoch
seed: 3
