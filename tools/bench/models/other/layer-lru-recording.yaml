# lru, on one recording.
input: {shape: [2, 2000], type: real}
layers:
  - lru: 24
train: {batch: 1}
