# lstm, small.
input: {shape: [1, 32], type: complex}
layers:
  - lstm: 8
train: {batch: 16}
