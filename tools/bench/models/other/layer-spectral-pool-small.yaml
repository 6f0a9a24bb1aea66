# spectral-pool, small. The gain makes the gradient pass through it.
input: {shape: [4, 64], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - spectral-pool
train: {batch: 16}
