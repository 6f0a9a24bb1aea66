# transpose, large. The gain makes the gradient pass through it.
input: {shape: [16, 64, 64], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - transpose
  - flatten  # without it, PyTorch gives a view and leaves the moving to its reader
train: {batch: 16}
