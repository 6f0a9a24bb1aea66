# gru, small.
input: {shape: [1, 32], type: complex}
layers:
  - gru: 8
train: {batch: 16}
