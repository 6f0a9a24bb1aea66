# attention, on real values. The gain makes the gradient pass through it.
input: {shape: [64, 512], type: real}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - attention: {heads: 4, causal: true}
train: {batch: 4}
