# Kim et al. 2021, ZB2-AT. Never run at this size.
# accelerate launch train.py recipes/gpu/kim-mbert-zb2-at.yaml --data_dir CORPORA; the paper's figures also take --folds 10.
# Table 3's vocabulary size is that of the uncased release, which --encoder can name.
model_type: zar-antecedent
encoder: google-bert/bert-base-multilingual-cased
head: zb2
layer_b_size: 2048
token_scheme: all
search_window: 3
gamma: 0.85
window_size: 512
lora_rank: 0
bf16: true
train: [model-labelled/ko-train.jsonl]
validation: [model-labelled/ko-validation.jsonl]
# The paper does not state these, so they are usual for BERT.
encoder_dropout: 0.1
learning_rate: 3.0e-5
head_learning_rate: 2.0e-4
weight_decay: 0.01
per_device_train_batch_size: 16
num_train_epochs: 5
seed: 1
