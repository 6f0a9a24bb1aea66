# spectral-conv, on real values. The gain makes the gradient pass through it.
input: {shape: [32, 64, 64], type: real}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - spectral-conv: {channels: 32, modes: 12}
train: {batch: 16}
