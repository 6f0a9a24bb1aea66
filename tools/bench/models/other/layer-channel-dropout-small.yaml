# channel-dropout, small. The gain makes the gradient pass through it.
input: {shape: [8, 32], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - channel-dropout
train: {batch: 16}
