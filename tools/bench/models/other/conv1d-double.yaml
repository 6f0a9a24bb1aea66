# Circular convolutions in double precision.
input: {shape: [2, 256], type: complex, periodic: true}
layers:
  - conv: {channels: 16, kernel: 5}
  - cardioid
  - conv: {channels: 16, kernel: 5}
  - squash
  - conv: {channels: 2, kernel: 5}
train: {batch: 32}
