# Tells six digital modulations apart from 128 samples of I and Q, whatever the carrier's phase.
input: {shape: [1, 128], type: complex}
layers:
  # Learned receive filters, read twice for each symbol.
  - {conv: {channels: 4, kernel: 9, stride: 2, bias: false}, as: filtered}
  # Squaring removes the data from BPSK, and the fourth power from QPSK, so that a tone is left.
  - {compute: filtered * phase(filtered), as: second}
  - {compute: second * phase(second), as: fourth}
  - parallel:
      join: concat
      branches:
        # How the envelope varies.
        - - {modulus: {}, from: filtered}
          - conv: {channels: 16, kernel: 3}
          - relu
          - pool: mean
        # How strong the tones are.
        - - {conv: {channels: 8, kernel: 1, bias: false}, from: second}
          - pool: mean
          - modulus
        - - {conv: {channels: 8, kernel: 1, bias: false}, from: fourth}
          - pool: mean
          - modulus
  - batch-norm
  - dense: 32
  - relu
  - dense: 6
train: {loss: cross-entropy, learning-rate: 0.02, schedule: cosine, batch: 64, epochs: 20, seed: 1}
