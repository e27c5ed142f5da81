# The bundled small model's third stage, distilled from base-4.yaml's: python train.py recipes/small-3.yaml --data_dir CORPORA
# Stop it once checkpoint-1371, the first epoch's, is written: small-4.yaml goes on from there.
start_from: runs/small-2
teacher: runs/base-4
train:
  model-labelled/ko-train.jsonl: 0.7
  model-labelled/ko-extra.jsonl: 0.65
  model-labelled/ar-train.jsonl: 1.3
  ja-wac/id/train.id: 0.65
  es-ancora/es-train.jsonl: 0.85
  "{recipe}/model-written/ko-train.jsonl": 0.25
  "{recipe}/model-written/ko-train-2.jsonl": 0.33
  "{recipe}/model-written/ar-train.jsonl": 0.8
  "{recipe}/model-written/ja-train.jsonl": 0.6
  "{recipe}/model-written/ja-train-2.jsonl": 0.7
  "{recipe}/model-written/es-train.jsonl": 1.3
  "{recipe}/everyday/ko-train.jsonl": 1
  "{recipe}/everyday/ar-train.jsonl": 1
  "{recipe}/everyday/ja-train.jsonl": 1
  "{recipe}/everyday/es-train.jsonl": 1
validation:
  - model-labelled/ko-validation.jsonl
  - model-labelled/ar-validation.jsonl
  - ja-wac/id/dev.id
  - es-ancora/es-validation.jsonl
  - "{recipe}/model-written/ko-validation.jsonl"
  - "{recipe}/model-written/ar-validation.jsonl"
  - "{recipe}/model-written/ja-validation.jsonl"
  - "{recipe}/model-written/es-validation.jsonl"
joined_share: 0.15
calibrate: true
attn_implementation: eager
learning_rate: 7.0e-4
head_learning_rate: 5.0e-4
weight_decay: 0.01
per_device_train_batch_size: 2
num_train_epochs: 3
save_float16: true
eval_strategy: epoch
save_strategy: epoch
seed: 3
