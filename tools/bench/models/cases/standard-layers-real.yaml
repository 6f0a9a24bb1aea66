# Normalisation, Fourier, attention and recurrent layers in one chain.
input: {shape: [3, 40], type: real}
layers:
  - conv: {channels: 6, kernel: 3}
  - batch-norm
  - spectral-conv: {channels: 8, modes: 12}
  - group-norm: 2
  - spectral-pool
  - transformer: {heads: 2, hidden: 9, activation: gelu, norm-first: true}
  - crop: 9
  - gru: 6
  - rms-norm: {eps: 1.0e-5}
  - attention: {heads: 3, causal: true}
  - lstm: {units: 3, bidirectional: true}
  - select: [5, 0, 1, 2]
  - channel-sum: 2
  - fft: {centered: true, orthonormal: true}
