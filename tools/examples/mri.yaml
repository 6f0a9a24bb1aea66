# Unrolled reconstruction of MRI from 4 coils.
inputs:
  kspace: {shape: [4, 40, 32], type: complex} # as measured, 0 where it was not sampled
  coils: {shape: [4, 40, 32], type: complex} # the sensitivities, whose squared moduli add up to 1
  mask: {shape: [1, 40, 32], type: real} # 1 where k-space was sampled
layers:
  - repeat:
      times: 4
      layers:
        # From the estimate of k-space to one image.
        - ifft: {centered: true, orthonormal: true}
        - compute: conj(coils) * z
        - channel-sum
        - residual:
            - conv: {channels: 8, kernel: 3}
            - split-relu
            - conv: {channels: 8, kernel: 3}
            - split-relu
            - conv: {channels: 1, kernel: 3, init: zeros}
        - compute: coils * z
        - fft: {centered: true, orthonormal: true}
        # Data consistency: what was measured, and the prediction only where nothing was.
        - compute: kspace + (1 - mask) * z
  - ifft: {centered: true, orthonormal: true}
  - compute: conj(coils) * z
  - channel-sum
  # The readout was oversampled.
  - crop: {margin: [4, 0]}
train: {learning-rate: 3e-3, batch: 8, epochs: 10, seed: 1}
