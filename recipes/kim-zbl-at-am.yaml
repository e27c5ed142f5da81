# Kim et al. 2021, morphemes, AT/AM: python train.py recipes/kim-zbl-at-am.yaml --data_dir CORPORA
model_type: zar-antecedent
head: zbl
units: morphemes
token_scheme: all
morpheme_scheme: all
search_window: 3
train_windows: [0, 1, 2, 3]
tune_gamma: true
train: [model-labelled/ko-train.jsonl]
validation: [model-labelled/ko-validation.jsonl]
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
encoder_layers: 6
learning_rate: 1.0e-3
head_learning_rate: 1.0e-3
per_device_train_batch_size: 8
num_train_epochs: 1
seed: 1
