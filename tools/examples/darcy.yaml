# Darcy flow on the unit square, from permeability to pressure: a Fourier neural operator. No weight
# depends on the grid, so the model also runs on finer ones.
input: {shape: [1, 16, 16], type: real}
layers:
  - activation: 2 * z - 1
  - {coordinates: {}, as: field}
  - {select: {channels: [1]}, as: u}
  - {select: {channels: [2]}, from: field, as: v}
  # The pressure is zero on the boundary, and so is this.
  - {compute: 16 * u * (1 - u) * v * (1 - v), as: bump}
  - concat: [field, bump]
  - conv: {channels: 16, kernel: 1}
  - repeat:
      times: 4
      layers:
        - residual:
            - parallel:
                join: sum
                branches:
                  - - spectral-conv: {channels: 16, modes: 7}
                  - - conv: {channels: 16, kernel: 1}
            - gelu
            - conv: {channels: 16, kernel: 1}
            - gelu
  - conv: {channels: 1, kernel: 1}
  - compute: bump * z
train:
  loss: relative-l2
  optimizer: adamw
  learning-rate: 0.015
  weight-decay: 0.05
  schedule: cosine
  batch: 32
  epochs: 100
  # The eight symmetries of the square.
  augment: [transpose, circular-flip]
