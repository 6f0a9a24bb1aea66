# fft, small. The gain makes the gradient pass through it.
input: {shape: [2, 64], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - fft
  - softsign
  - ifft
train: {batch: 16}
