# Aloraini et al. 2022, joint learning: python train.py recipes/aloraini-joint.yaml --data_dir CORPORA
strategy: joint
train: [model-labelled/ar-train.jsonl]
validation: [model-labelled/ar-validation.jsonl]
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
encoder_layers: 6
learning_rate: 1.0e-3
head_learning_rate: 1.5e-3
per_device_train_batch_size: 1
num_train_epochs: 4
bf16: true
attn_implementation: eager
seed: 1
