# A narrow network on a large batch.
input: {shape: [12], type: complex}
layers:
  - dense: {units: 24}
  - cardioid
  - dense: {units: 24}
  - zrelu
  - dense: {units: 2}
train: {batch: 4096}
