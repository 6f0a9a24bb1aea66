# One long recording.
input: {shape: [1, 16384], type: complex}
layers:
  - conv: {channels: 12, kernel: 15}
  - polar-log
  - conv: {channels: 1, kernel: 15}
train: {batch: 1}
