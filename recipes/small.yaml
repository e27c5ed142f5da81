# The bundled small model's first stage, distilled from base-2.yaml's: python train.py recipes/small.yaml --data_dir CORPORA
# Stop it once checkpoint-1698, the second epoch's, is written: small-2.yaml goes on from there.
teacher: runs/base-2
encoder: FacebookAI/xlm-roberta-base
encoder_layers: 3
feed_forward_size: 2048
lora_rank: 128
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
joined_share: 0.15
calibrate: true
attn_implementation: eager
learning_rate: 1.0e-3
head_learning_rate: 6.0e-4
weight_decay: 0.01
per_device_train_batch_size: 2
num_train_epochs: 5
bf16: true
save_float16: true
eval_strategy: epoch
save_strategy: epoch
seed: 1
