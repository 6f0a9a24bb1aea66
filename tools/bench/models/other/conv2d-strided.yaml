# Strides in place of pooling.
input: {shape: [3, 64, 64], type: real}
layers:
  - conv: {channels: 24, kernel: 5, stride: 2}
  - elu
  - conv: {channels: 48, kernel: 3, stride: 2}
  - prelu
  - conv: {channels: 64, kernel: 3, stride: 2}
  - softplus
  - flatten
  - dense: {units: 10}
train: {batch: 32, loss: cross-entropy}
