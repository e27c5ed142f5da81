# The bundled model's first stage: python train.py recipes/base.yaml --data_dir CORPORA
train:
  model-labelled/ko-train.jsonl: 1.3
  model-labelled/ar-train.jsonl: 1.1
  ja-wac/id/train.id: 0.7
  es-ancora/es-train.jsonl: 0.55
  "{recipe}/everyday/ko-train.jsonl": 1
  "{recipe}/everyday/ar-train.jsonl": 1
  "{recipe}/everyday/ja-train.jsonl": 1.5
  "{recipe}/everyday/es-train.jsonl": 1.5
validation:
  - model-labelled/ko-validation.jsonl
  - model-labelled/ar-validation.jsonl
  - ja-wac/id/dev.id
  - es-ancora/es-validation.jsonl
encoder: FacebookAI/xlm-roberta-base
encoder_layers: 10
attn_implementation: eager
lora_rank: 32
lora_first_layer: 2
learning_rate: 5.0e-4
head_learning_rate: 1.0e-3
weight_decay: 0.01
per_device_train_batch_size: 2
num_train_epochs: 5
bf16: true
save_float16: true
eval_strategy: steps
eval_steps: 1000
save_strategy: steps
save_steps: 250
seed: 1
