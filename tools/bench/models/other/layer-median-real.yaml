# median pooling, on real values. The gain makes the gradient pass through it.
input: {shape: [16, 48, 48], type: real}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - pool: {operator: median, window: 3}
train: {batch: 16}
