# A real image network in double precision.
input: {shape: [3, 32, 32], type: real}
layers:
  - conv: {channels: 16, kernel: 3}
  - tanh
  - pool: {operator: max, window: 2}
  - conv: {channels: 32, kernel: 3}
  - sigmoid
  - pool: mean
  - dense: {units: 10}
train: {batch: 16, loss: cross-entropy}
