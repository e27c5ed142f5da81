"""A pointer network: a bidirectional GRU reads the window and the predicate, and one decoder step points at a word
or at "none". Its input is gensim's fastText vectors, trained on the training documents' own text.
"""

import random
from collections.abc import Sequence
from copy import deepcopy

import torch
from gensim.models.fasttext import FastText, ft_ngram_hashes
from torch import Tensor, nn
from torch.nn.utils import rnn

from problems import Chooser, Problem, accuracy

SIZE, BATCH, EPOCHS = 96, 32, 6  # the best epoch on validation is kept


class PointerNetwork(nn.Module):
    def __init__(self, embeddings: FastText) -> None:
        super().__init__()
        self.vectors = embeddings.wv
        self.ngrams = nn.EmbeddingBag.from_pretrained(torch.tensor(self.vectors.vectors_ngrams), freeze=False)
        self.encoder = nn.GRU(SIZE, SIZE, bidirectional=True)
        self.decoder = nn.GRUCell(SIZE, 2 * SIZE)
        self.none = nn.Parameter(torch.zeros(2 * SIZE))
        self.key, self.query, self.score = nn.Linear(2 * SIZE, SIZE), nn.Linear(2 * SIZE, SIZE), nn.Linear(SIZE, 1)
        self.prepare = nn.Sequential(nn.LayerNorm(SIZE), nn.Dropout(0.3))

    def embed(self, words: list[str]) -> Tensor:
        hashes = [ft_ngram_hashes(word, self.vectors.min_n, self.vectors.max_n, self.vectors.bucket) for word in words]
        sizes = torch.tensor([len(own) for own in hashes])
        return self.prepare(self.ngrams(torch.tensor([h for own in hashes for h in own]), sizes.cumsum(0) - sizes))

    def forward(self, asked: Sequence[Problem]) -> Tensor:
        """The log-probability of each choice: [problems, 1 + most words]."""
        counts = torch.tensor([len(one.words) for one in asked])
        inputs = self.embed([word for one in asked for word in (*one.words, one.verb)]).split((counts + 1).tolist())
        packed, _ = self.encoder(rnn.pack_sequence(list(inputs), enforce_sorted=False))
        states, _ = rnn.pad_packed_sequence(packed, batch_first=True)
        state = self.decoder(torch.stack([own[-1] for own in inputs]), states[torch.arange(len(asked)), counts])
        choices = torch.cat([self.none.expand(len(asked), 1, -1), states[:, :-1]], 1)
        scores = self.score(torch.tanh(self.key(choices) + self.query(state)[:, None]))[..., 0]
        return scores.masked_fill(torch.arange(scores.shape[1]) > counts[:, None], -torch.inf).log_softmax(1)

    @torch.no_grad()
    def choose(self, asked: Sequence[Problem]) -> list[int]:
        return self.eval()(asked).argmax(1).tolist()


def train(training: Sequence[Problem], validation: Sequence[Problem], lines: list[list[str]]) -> Chooser:
    torch.manual_seed(0)
    embeddings = FastText(lines, vector_size=SIZE, sg=1, min_count=2, min_n=1, max_n=3, bucket=20_000, workers=1)
    network = PointerNetwork(embeddings)
    optimizer = torch.optim.Adam(network.parameters(), lr=3e-3, fused=True)
    kept = []
    for epoch in range(EPOCHS):
        network.train()
        order = random.Random(epoch).sample(training, len(training))
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            loss = -torch.stack([row[one.right].logsumexp(0) for row, one in zip(network(batch), batch, strict=True)])
            optimizer.zero_grad()
            loss.mean().backward()
            optimizer.step()
        kept.append((accuracy(network.choose, validation), deepcopy(network.state_dict())))
    network.load_state_dict(max(kept, key=lambda pair: pair[0])[1])
    return network.choose
