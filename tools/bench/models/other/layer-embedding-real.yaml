# embedding, of indices that are rounded from the random input.
input: {shape: [1, 256], type: real}
layers:
  - activation: floor(500 + 499 * tanh(z))
  - embedding: {entries: 1000, channels: 64}
train: {batch: 64}
