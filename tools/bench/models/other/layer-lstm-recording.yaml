# lstm, on one real recording.
input: {shape: [2, 2000], type: real}
layers:
  - lstm: 24
train: {batch: 1}
