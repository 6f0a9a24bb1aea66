# top-k pooling, on real values. The gain makes the gradient pass through it.
input: {shape: [32, 256], type: real}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - pool: {operator: {top-k: 4}}
train: {batch: 32}
