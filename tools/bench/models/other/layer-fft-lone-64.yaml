# fft alone, on 256 lines of 64 points. The gain makes the gradient pass through it.
input: {shape: [1, 64], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - fft
train: {batch: 256}
