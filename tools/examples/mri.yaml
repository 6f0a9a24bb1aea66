# Unrolled reconstruction of MRI from 4 coils. The three inputs are joined along the channels:
#   0 to 3: the measured k-space, 0 where it was not sampled
#   4 to 7: the coils' sensitivities, whose squared moduli add up to 1
#   8:      the mask, 1 where k-space was sampled
input: {shape: [9, 40, 32], type: complex}
layers:
  # From here on, channels 9 to 12 are the estimate of the whole k-space.
  - select: [0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 1, 2, 3]
  - repeat:
      times: 4
      layers:
        - parallel:
            join: concat
            branches:
              - [select: {to: 9}]
              # Data consistency: what was measured, and the prediction only where nothing was.
              - - parallel:
                    join: sum
                    branches:
                      - [select: {to: 4}]
                      - - parallel:
                            join: product
                            branches:
                              - [select: 8, activation: 1 - z]
                              - - parallel:
                                    join: product
                                    branches:
                                      - [select: {from: 4, to: 8}]
                                      - - &combine-coils
                                          sequence:
                                            - parallel:
                                                join: product
                                                branches:
                                                  - [select: {from: 4, to: 8}, activation: conj(z)]
                                                  - [select: {from: 9}, ifft: {centered: true, orthonormal: true}]
                                            - channel-sum
                                        - residual:
                                            - conv: {channels: 8, kernel: 3}
                                            - split-relu
                                            - conv: {channels: 8, kernel: 3}
                                            - split-relu
                                            - conv: {channels: 1, kernel: 3, init: zeros}
                                - fft: {centered: true, orthonormal: true}
  - *combine-coils
  # The readout was oversampled.
  - crop: {margin: [4, 0]}
train: {learning-rate: 3e-3, batch: 8, epochs: 10, seed: 1}
