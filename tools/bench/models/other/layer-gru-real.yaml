# gru, on real values.
input: {shape: [32, 128], type: real}
layers:
  - gru: 128
train: {batch: 64}
