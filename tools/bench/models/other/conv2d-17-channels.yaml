# Odd channels on an odd grid.
input: {shape: [3, 31, 29], type: complex}
layers:
  - conv: {channels: 17, kernel: 3}
  - split-relu
  - conv: {channels: 17, kernel: 5}
  - modulus
  - pool: logsumexp
  - dense: {units: 5}
train: {batch: 16, loss: cross-entropy}
