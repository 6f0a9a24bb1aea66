# stft and istft, on real values. The gain makes the gradient pass through it.
input: {shape: [1, 16384], type: real}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - stft: {size: 256, hop: 128}
  - softsign
  - istft: {size: 256, hop: 128}
train: {batch: 16}
