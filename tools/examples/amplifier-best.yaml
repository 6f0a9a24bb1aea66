# A larger amplifier.yaml, with long filters for echoes and a path for I/Q imbalance.
input: {shape: [1, 512], type: complex}
layers:
  - parallel:
      join: sum
      branches:
        # Filtered copies of the signal, each scaled by a learned function of the envelope.
        - - parallel:
              join: product
              branches:
                - - conv: {channels: 8, kernel: 9, bias: false}
                - - conv: {channels: 8, kernel: 9, bias: false}
                  - modulus
                  - activation: z * z / (1 + abs(z))
                  - conv: {channels: 12, kernel: 3}
                  - tanh
                  - conv: {channels: 16, kernel: 3}
                  - to-complex
          - conv: {channels: 2, kernel: 11, bias: false}
          - conv: {channels: 1, kernel: 81, bias: false}
        # Linear echoes and a constant offset.
        - - conv: {channels: 1, kernel: 97, dilation: 2, init: zeros}
        # The mirror image that I/Q imbalance leaves.
        - - activation: conj(z)
          - conv: {channels: 1, kernel: 5, bias: false, init: zeros}
train:
  standardize: true
  init: near-identity
  optimizer: levenberg-marquardt
  sketch: 3
  refine: 30
  epochs: 16
  segment: 2560
