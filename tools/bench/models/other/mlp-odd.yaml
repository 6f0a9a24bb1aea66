# Widths that fit no vector.
input: {shape: [37], type: complex}
layers:
  - dense: {units: 101}
  - split-tanh
  - dense: {units: 53}
  - softsign
  - dense: {units: 3}
train: {batch: 100}
