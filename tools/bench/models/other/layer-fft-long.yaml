# fft, on long signals. The gain makes the gradient pass through it.
input: {shape: [2, 4096], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - fft
  - softsign
  - ifft
train: {batch: 32}
