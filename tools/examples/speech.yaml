# Noise suppression for speech at 8 kHz, from waveform to waveform. A small network reads the
# spectrogram and decides how much of each bin to keep.
input: {shape: [1, 4096], type: real}
layers:
  - {stft: {size: 512, hop: 256, window: sqrt-hann, frequency: axis}, as: spectrum}
  - modulus
  - {activation: log(z / 16 + 0.2), as: level}
  # Noise is steady and speech is not, so each bin is also compared with its frequency's mean over
  # the clip's 17 frames.
  - pool: {operator: mean, window: [1, 17]}
  - compute: level - z
  - concat: [level, z]
  - coordinates
  - conv: {channels: 12, kernel: [5, 3]}
  - relu
  # The dilations reach across the harmonics of a voice.
  - residual: [conv: {channels: 12, kernel: 3, dilation: [3, 1]}, relu]
  - residual: [conv: {channels: 12, kernel: 3, dilation: [9, 2]}, relu]
  - residual: [conv: {channels: 12, kernel: [5, 1], dilation: [20, 1]}, relu]
  - residual: [conv: {channels: 12, kernel: 3}, relu]
  - conv: {channels: 1, kernel: 1}
  - compute: spectrum * sigmoid(z)
  - istft: {size: 512, hop: 256, window: sqrt-hann}
train:
  loss: si-snr
  optimizer: adamw
  learning-rate: 0.015
  schedule: cosine
  warmup: 20
  clip: 5
  batch: 16
  epochs: 14
