# A power amplifier with memory: filtered copies of the signal, each scaled by a learned function
# of the envelope nearby, then filtered again. Nothing in it is tuned to one device.
input: {shape: [1, 256], type: complex}
layers:
  - parallel:
      join: product
      branches:
        - - conv: {channels: 6, kernel: 13, bias: false}
        - - conv: {channels: 4, kernel: 5, bias: false}
          - modulus
          - conv: {channels: 12, kernel: 5}
          - tanh
          - conv: {channels: 12, kernel: 1}
          - to-complex
  - conv: {channels: 1, kernel: 11, bias: false}
  - conv: {channels: 1, kernel: 33, bias: false}
train:
  standardize: true
  init: near-identity
  optimizer: levenberg-marquardt
  sketch: 3
  refine: 30
  epochs: 12
  # A recording has only two padded ends, too few to learn from.
  segment: 2560
