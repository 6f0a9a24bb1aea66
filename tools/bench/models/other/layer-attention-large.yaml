# attention, large. The gain makes the gradient pass through it.
input: {shape: [64, 512], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - attention: 4
train: {batch: 4}
