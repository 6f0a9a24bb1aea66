# layer-norm, on real values. The gain makes the gradient pass through it.
input: {shape: [32, 32, 32], type: real}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - layer-norm
train: {batch: 32}
