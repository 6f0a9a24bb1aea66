# lstm, on real values.
input: {shape: [32, 128], type: real}
layers:
  - lstm: 128
train: {batch: 64}
