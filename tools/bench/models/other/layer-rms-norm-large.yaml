# rms-norm, large. The gain makes the gradient pass through it.
input: {shape: [32, 32, 32], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - rms-norm
train: {batch: 32}
