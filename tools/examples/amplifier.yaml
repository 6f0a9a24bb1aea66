# A power amplifier with memory: filtered copies of the signal, each scaled by a learned function
# of the recent envelope.
input: {shape: [1, 256], type: complex}
layers:
  - parallel:
      join: product
      branches:
        - [conv: {channels: 6, kernel: 25, bias: false}]
        - [modulus, conv: {channels: 12, kernel: 15}, tanh, conv: {channels: 12, kernel: 1}, to-complex]
  - conv: {channels: 1, kernel: 15, bias: false}
train: {optimizer: lbfgs, epochs: 1000, init: near-identity, standardize: true}
