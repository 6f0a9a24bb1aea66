# Grouped and depthwise convolutions.
input: {shape: [32, 32, 32], type: real}
layers:
  - conv: {channels: 32, kernel: 3, groups: 32}
  - relu
  - conv: {channels: 64, kernel: 1}
  - relu
  - conv: {channels: 64, kernel: 3, groups: 4}
  - pool: max
  - dense: {units: 10}
train: {batch: 16, loss: cross-entropy}
