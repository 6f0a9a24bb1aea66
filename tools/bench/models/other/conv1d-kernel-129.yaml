# Long filters.
input: {shape: [1, 2048], type: complex}
layers:
  - conv: {channels: 8, kernel: 129}
  - modrelu
  - conv: {channels: 1, kernel: 129}
train: {batch: 8}
