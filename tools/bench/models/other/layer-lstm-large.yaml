# lstm, large.
input: {shape: [16, 128], type: complex}
layers:
  - lstm: 64
train: {batch: 64}
