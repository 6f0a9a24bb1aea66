# transformer, small. The gain makes the gradient pass through it.
input: {shape: [16, 16], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - transformer: 2
train: {batch: 16}
