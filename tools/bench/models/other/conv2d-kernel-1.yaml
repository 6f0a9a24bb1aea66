# Each pixel by itself.
input: {shape: [6, 48, 48], type: complex}
layers:
  - conv: {channels: 32, kernel: 1}
  - split-sigmoid
  - conv: {channels: 32, kernel: 1}
  - real-relu
  - conv: {channels: 3, kernel: 1}
train: {batch: 7}
