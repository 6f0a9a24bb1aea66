# Three channels on a long signal.
input: {shape: [3, 2000], type: complex}
layers:
  - conv: {channels: 3, kernel: 9}
  - split-relu
  - conv: {channels: 3, kernel: 9}
  - modrelu
  - conv: {channels: 1, kernel: 5}
train: {batch: 16}
