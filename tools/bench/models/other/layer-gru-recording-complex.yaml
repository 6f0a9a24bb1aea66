# gru, on one complex recording.
input: {shape: [1, 2000], type: complex}
layers:
  - gru: 16
train: {batch: 1}
