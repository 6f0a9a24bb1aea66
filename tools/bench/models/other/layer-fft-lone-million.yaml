# fft alone, on 1 line of 1,048,576 points. The gain makes the gradient pass through it.
input: {shape: [1, 1048576], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - fft
train: {batch: 1}
