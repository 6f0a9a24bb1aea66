# gru, on one real recording.
input: {shape: [2, 2000], type: real}
layers:
  - gru: 24
train: {batch: 1}
