# spectral-conv, small. The gain makes the gradient pass through it.
input: {shape: [4, 64], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - spectral-conv: {channels: 4, modes: 8}
train: {batch: 16}
