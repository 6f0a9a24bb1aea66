# spectral-pool, large. The gain makes the gradient pass through it.
input: {shape: [16, 128, 128], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - spectral-pool
train: {batch: 8}
