# A causal stack with growing dilations.
input: {shape: [1, 1024], type: real}
layers:
  - conv: {channels: 24, kernel: 3, dilation: 1, anchor: last}
  - leaky-relu
  - conv: {channels: 24, kernel: 3, dilation: 2, anchor: last}
  - leaky-relu
  - conv: {channels: 24, kernel: 3, dilation: 4, anchor: last}
  - leaky-relu
  - conv: {channels: 24, kernel: 3, dilation: 8, anchor: last}
  - leaky-relu
  - conv: {channels: 24, kernel: 3, dilation: 16, anchor: last}
  - leaky-relu
  - conv: {channels: 1, kernel: 1}
train: {batch: 7}
