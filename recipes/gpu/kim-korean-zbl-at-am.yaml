# Kim et al. 2021, KBmL-AT/AM. Never run at this size.
# accelerate launch train.py recipes/gpu/kim-korean-zbl-at-am.yaml --data_dir CORPORA; the paper's figures also take --folds 10.
# The paper's KorBERT is licensed by ETRI and is not on the Hub, so this names an open Korean BERT.
model_type: zar-antecedent
encoder: klue/bert-base
head: zbl
lstm_size: 4096
token_scheme: all
units: morphemes
morpheme_scheme: all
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
