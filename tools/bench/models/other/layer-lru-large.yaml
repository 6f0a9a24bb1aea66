# lru, large.
input: {shape: [16, 512], type: complex}
layers:
  - lru: 64
train: {batch: 32}
