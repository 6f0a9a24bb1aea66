# A digital predistorter, to be trained with --through an amplifier's saved model.
input: {shape: [1, 1024], type: complex}
layers:
  - conv: {channels: 1, kernel: 25, bias: false}
  - parallel:
      join: product
      branches:
        - - conv: {channels: 4, kernel: 7, bias: false}
        - - conv: {channels: 4, kernel: 5, bias: false}
          - modulus
          - conv: {channels: 10, kernel: 5}
          - tanh
          - conv: {channels: 8, kernel: 1}
          - to-complex
  - conv: {channels: 1, kernel: 11, bias: false}
train:
  standardize: true
  init: near-identity
  optimizer: levenberg-marquardt
  sketch: 3
  refine: 20
  epochs: 6
