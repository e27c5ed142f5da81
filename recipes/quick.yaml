# A trial of about two minutes on two CPU cores, with no data to fetch: python train.py recipes/quick.yaml
train:
  "{recipe}/everyday/ko-train.jsonl": 1
  "{recipe}/everyday/ar-train.jsonl": 1
  "{recipe}/everyday/ja-train.jsonl": 1
  "{recipe}/everyday/es-train.jsonl": 1
validation:
  - "{recipe}/everyday/ko-validation.jsonl"
  - "{recipe}/everyday/ar-validation.jsonl"
  - "{recipe}/everyday/ja-validation.jsonl"
  - "{recipe}/everyday/es-validation.jsonl"
encoder: FacebookAI/xlm-roberta-base
encoder_layers: 5
lora_rank: 16
lora_first_layer: 2
learning_rate: 1.0e-3
head_learning_rate: 1.5e-3
per_device_train_batch_size: 1
num_train_epochs: 2
logging_steps: 20
seed: 1
