# The bundled model's fourth stage, after base-3.yaml: python train.py recipes/base-4.yaml --data_dir CORPORA
# The bundled weights have a shorter second epoch. To match them, stop once checkpoint-1005 is written, and go on with
# --resume_from_checkpoint runs/base-4/checkpoint-1005 --max_steps 1650
start_from: runs/base-3
train:
  model-labelled/ko-train.jsonl: 0.5
  model-labelled/ko-extra.jsonl: 0.85
  model-labelled/ar-train.jsonl: 0.8
  ja-wac/id/train.id: 0.6
  es-ancora/es-train.jsonl: 0.35
  "{recipe}/model-written/ko-train.jsonl": 0.2
  "{recipe}/model-written/ko-train-2.jsonl": 0.4
  "{recipe}/model-written/ar-train.jsonl": 0.7
  "{recipe}/model-written/ja-train.jsonl": 0.7
  "{recipe}/model-written/ja-train-2.jsonl": 0.8
  "{recipe}/model-written/es-train.jsonl": 1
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
learning_rate: 3.5e-4
head_learning_rate: 5.0e-4
weight_decay: 0.01
per_device_train_batch_size: 2
num_train_epochs: 2
save_float16: true
eval_strategy: epoch
save_strategy: epoch
seed: 4
