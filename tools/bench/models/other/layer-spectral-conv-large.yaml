# spectral-conv, large. The gain makes the gradient pass through it.
input: {shape: [32, 1024], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - spectral-conv: {channels: 32, modes: 16}
train: {batch: 32}
