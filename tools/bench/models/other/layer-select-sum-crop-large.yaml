# select-sum-crop, large. The gain makes the gradient pass through it.
input: {shape: [16, 96, 96], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - select: {from: 4}
  - channel-sum: 3
  - crop: 80
train: {batch: 8}
