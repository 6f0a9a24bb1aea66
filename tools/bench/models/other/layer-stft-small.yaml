# stft and istft, small. The gain makes the gradient pass through it.
input: {shape: [1, 256], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - stft: {size: 32, hop: 16}
  - softsign
  - istft: {size: 32, hop: 16, type: complex}
train: {batch: 8}
