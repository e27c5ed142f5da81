# The bundled large model's first stage, after base-4.yaml: python train.py recipes/large.yaml --data_dir CORPORA
# It takes the base model's heads, and learns that model's token vectors just long enough to suit them.
teacher: runs/base-4
encoder: FacebookAI/xlm-roberta-large
encoder_layers: 18
lora_rank: 32
lora_first_layer: 8
train:
  model-labelled/ko-train.jsonl: 0.7
  model-labelled/ko-extra.jsonl: 0.4
  model-labelled/ar-train.jsonl: 0.7
  ja-wac/id/train.id: 0.3
  es-ancora/es-train.jsonl: 0.2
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
learning_rate: 6.0e-4
head_learning_rate: 1.0e-4
lr_scheduler_type: constant_with_warmup
weight_decay: 0.01
per_device_train_batch_size: 1
max_steps: 250
logging_steps: 25
save_strategy: steps
save_steps: 50
seed: 5
