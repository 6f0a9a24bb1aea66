# fft, at a prime length. The gain makes the gradient pass through it.
input: {shape: [4, 1009], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - fft
  - softsign
  - ifft
train: {batch: 32}
