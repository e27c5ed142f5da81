# A short Korean run from the pretrained encoder, to compare shapes of model: see docs/levers.md.
train:
  model-labelled/ko-train.jsonl: 1
  "{recipe}/../model-written/ko-train.jsonl": 1
validation:
  - model-labelled/ko-validation.jsonl
  - "{recipe}/../model-written/ko-validation.jsonl"
encoder: FacebookAI/xlm-roberta-base
encoder_layers: 8
attn_implementation: eager
lora_rank: 32
lora_first_layer: 2
learning_rate: 5.0e-4
weight_decay: 0.01
per_device_train_batch_size: 1
max_steps: 540
bf16: true
seed: 1
