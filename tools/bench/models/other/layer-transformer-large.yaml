# transformer, large. The gain makes the gradient pass through it.
input: {shape: [64, 128], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - transformer: 4
train: {batch: 16}
