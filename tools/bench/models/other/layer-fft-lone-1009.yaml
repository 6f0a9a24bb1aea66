# fft alone, on 32 lines of 1,009 points. The gain makes the gradient pass through it.
input: {shape: [1, 1009], type: complex}
layers:
  - activation: {formula: gain * z, parameters: {gain: 1}}
  - fft
train: {batch: 32}
