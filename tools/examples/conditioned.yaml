# An amplifier, or its predistorter, for any power level: filtered copies of the signal, each scaled
# by a learned function of the envelope and the level, then filtered again.
inputs:
  signal: {shape: [1, 256], type: complex}
  level: {shape: [1], type: real} # in dB, the same for a whole recording
layers:
  - {conv: {channels: 2, kernel: 5, bias: false}, as: copies}
  - {conv: {channels: 2, kernel: 5, bias: false}, from: signal}
  - compute: abs(z)^2 / 4
  - concat: [z, level]
  - conv: {channels: 6, kernel: 1}
  - tanh
  - conv: {channels: 4, kernel: 1, init: zeros}
  - to-complex
  - compute: copies * (1 + z)
  - conv: {channels: 1, kernel: 5, bias: false}
train:
  standardize: true
  init: near-identity
  optimizer: levenberg-marquardt
  sketch: 3
  refine: 20
  epochs: 12
