# select-sum-crop, small. The gain makes the gradient pass through it.
input: {shape: [8, 32], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - select: [0, 1, 5, 6]
  - channel-sum: 2
  - crop: 24
train: {batch: 16}
