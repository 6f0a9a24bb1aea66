# Land cover from raw single-look complex SAR chips, in 8 classes.
input: {shape: [1, 64, 64], type: complex, periodic: true}
layers:
  # The chip beside two learned complex filters of it, which see its phase; then log moduli.
  - parallel:
      join: concat
      branches:
        - []
        - - conv: {channels: 2, kernel: 3, bias: false}
  - modulus
  - activation: log1p(z) - 3.5
  - conv: {channels: 16, kernel: 4, stride: 2, bias: false}
  - batch-norm
  - relu
  # Built-up classes differ in small bright scatterers, which maxima keep.
  - conv: {channels: 32, kernel: 3, bias: false}
  - pool: {operator: max, window: 2}
  - batch-norm
  - relu
  - conv: {channels: 48, kernel: 3, bias: false}
  - pool: {operator: max, window: 2}
  - batch-norm
  - relu
  - conv: {channels: 64, kernel: 3, bias: false}
  - batch-norm
  - relu
  - pool: mean
  - dropout: 0.2
  - dense: {units: 8}
train:
  loss: cross-entropy
  label-smoothing: 0.1
  # About one over each class's share of the training chips.
  class-weights: [0.7, 1.5, 1, 1, 0.7, 1, 2.1, 0.7]
  augment: [shift, flip]
  optimizer: adamw
  weight-decay: 0.1
  learning-rate: 0.008
  schedule: one-cycle
  batch: 32
  epochs: 90
