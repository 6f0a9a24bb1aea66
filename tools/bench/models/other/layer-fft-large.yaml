# fft, large. The gain makes the gradient pass through it.
input: {shape: [4, 256, 256], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - fft: {centered: true, orthonormal: true}
  - softsign
  - ifft: {centered: true, orthonormal: true}
train: {batch: 4}
