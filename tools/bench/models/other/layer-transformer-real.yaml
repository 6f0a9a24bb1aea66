# transformer, on real values. The gain makes the gradient pass through it.
input: {shape: [128, 128], type: real}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - transformer: 4
train: {batch: 16}
