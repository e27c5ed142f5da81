# Aloraini et al. 2022, pipeline by last mention, on AraBERT-base. Never run at this size.
# accelerate launch train.py recipes/gpu/aloraini-pipeline-last.yaml --data_dir CORPORA
# For OntoNotes, pass the folders that `zar data extend` wrote to --train and --validation.
encoder: aubmindlab/bert-base-arabertv02
strategy: pipeline
cluster_mention: last
lora_rank: 0
bf16: true
train: [model-labelled/ar-train.jsonl]
validation: [model-labelled/ar-validation.jsonl]
# The paper does not state these, so they are usual for coreference on BERT.
encoder_dropout: 0.1
learning_rate: 2.0e-5
head_learning_rate: 3.0e-4
weight_decay: 0.01
per_device_train_batch_size: 1
num_train_epochs: 20
seed: 1
