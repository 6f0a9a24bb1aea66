# Land cover from raw single-look complex SAR chips, in 8 classes.
input: {shape: [1, 64, 64], type: complex, periodic: true}
layers:
  # The chip beside three learned complex filters of it, which see its phase; then log moduli.
  - parallel:
      join: concat
      branches:
        - []
        - - conv: {channels: 3, kernel: 3, bias: false}
  - modulus
  - activation: log1p(z) - 3.5
  - conv: {channels: 16, kernel: 4, stride: 2}
  - relu
  - conv: {channels: 32, kernel: 3, stride: 2}
  - relu
  # Fine texture, and coarser structure.
  - parallel:
      join: concat
      branches:
        - - pool: mean
        - - conv: {channels: 48, kernel: 3, stride: 2, bias: false}
          - batch-norm
          - relu
          - conv: {channels: 48, kernel: 3, bias: false}
          - batch-norm
          - relu
          - parallel: {join: concat, branches: [[pool: mean], [pool: max]]}
  - dense: {units: 64}
  - relu
  - dense: {units: 8}
train:
  loss: cross-entropy
  label-smoothing: 0.1
  # About one over the root of each class's share of the training chips.
  class-weights: [0.9, 1.3, 1.1, 1, 0.85, 1, 1.6, 0.8]
  augment: [shift, flip]
  optimizer: adamw
  weight-decay: 0.1
  learning-rate: 0.008
  schedule: one-cycle
  batch: 48
  epochs: 80
