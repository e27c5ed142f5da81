# The large model's third stage, after large-2.yaml: python train.py recipes/large-3.yaml --data_dir CORPORA
# The bundled weights took this stage's first 300 steps with --max_steps 1650, and were also validated at step 1650.
start_from: runs/large-2
train:
  model-labelled/ko-train.jsonl: 0.7
  model-labelled/ko-extra.jsonl: 0.5
  model-labelled/ar-train.jsonl: 0.5
  ja-wac/id/train.id: 0.55
  es-ancora/es-train.jsonl: 0.35
  "{recipe}/model-written/ko-train.jsonl": 0.15
  "{recipe}/model-written/ko-train-2.jsonl": 0.3
  "{recipe}/model-written/ar-train.jsonl": 0.35
  "{recipe}/model-written/ja-train.jsonl": 0.5
  "{recipe}/model-written/ja-train-2.jsonl": 0.5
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
joined_share: 0.2
calibrate: true
learning_rate: 3.0e-4
head_learning_rate: 1.5e-4
weight_decay: 0.01
per_device_train_batch_size: 1
max_steps: 2200
save_float16: true
eval_strategy: steps
eval_steps: 2200
save_strategy: steps
save_steps: 50
seed: 7
