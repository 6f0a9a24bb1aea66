# A volume.
input: {shape: [2, 16, 16, 16], type: complex, periodic: true}
layers:
  - conv: {channels: 8, kernel: 3}
  - softsign
  - pool: {operator: max-modulus, window: 2}
  - conv: {channels: 8, kernel: 3}
  - pool: l2-norm
  - dense: {units: 2}
train: {batch: 4}
