# transpose, large. The gain makes the gradient pass through it.
input: {shape: [16, 64, 64], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - transpose
train: {batch: 16}
