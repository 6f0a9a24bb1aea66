# gru, large.
input: {shape: [16, 128], type: complex}
layers:
  - gru: 64
train: {batch: 64}
