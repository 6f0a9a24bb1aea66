# Small models whose results under PyTorch are in pytorch-layers.safetensors; tools/bench/peer/fixtures.py writes it.
batch-norm-real:
  input: {shape: [2, 3, 2], type: real}
  layers: [batch-norm]
batch-norm-complex:
  input: {shape: [2, 3, 2], type: complex}
  layers: [batch-norm]
batch-norm-modulus-complex:
  input: {shape: [3], type: complex}
  layers: [batch-norm: {method: modulus, momentum: 0.3, eps: 0.01}]
layer-norm-real:
  input: {shape: [5, 2], type: real}
  layers: [layer-norm]
layer-norm-complex:
  input: {shape: [5, 2], type: complex}
  layers: [layer-norm]
layer-norm-modulus-complex:
  input: {shape: [4], type: complex}
  layers: [layer-norm: {method: modulus, affine: false}]
group-norm-real:
  input: {shape: [4, 3], type: real}
  layers: [group-norm: 2]
group-norm-complex:
  input: {shape: [4, 3], type: complex}
  layers: [group-norm: 2]
rms-norm-real:
  input: {shape: [4, 2], type: real}
  layers: [rms-norm]
rms-norm-complex:
  input: {shape: [4, 2], type: complex}
  layers: [rms-norm]
rms-norm-whiten-complex:
  input: {shape: [4], type: complex}
  layers: [rms-norm: whiten]
selection-complex:
  input: {shape: [5, 5, 4], type: complex}
  layers: [select: [3, 4, 0, 0, 1, 2], channel-sum: 3, crop: [2, 3], select: {from: 1}]
crop-real:
  input: {shape: [1, 6, 5], type: real}
  layers: [crop: {margin: [1, 0]}, crop: {size: 2, start: [2, 1]}]
fft-3d-real:
  input: {shape: [1, 3, 4, 2], type: real}
  layers: [fft: {centered: true, orthonormal: true}]
fft-3d-complex:
  input: {shape: [1, 3, 4, 2], type: complex}
  layers: [fft: {centered: true, orthonormal: true}]
ifft-along-complex:
  input: {shape: [1, 5, 3], type: complex}
  layers: [ifft: {centered: true, along: [true, false]}]
spectral-conv-1d-real:
  input: {shape: [2, 8], type: real}
  layers: [spectral-conv: {channels: 3, modes: 3}]
spectral-conv-1d-complex:
  input: {shape: [2, 8], type: complex}
  layers: [spectral-conv: {channels: 3, modes: 3}]
spectral-conv-2d-real:
  input: {shape: [2, 5, 4], type: real}
  layers: [spectral-conv: {channels: 1, modes: [2, 3]}]
spectral-conv-2d-complex:
  input: {shape: [2, 5, 4], type: complex}
  layers: [spectral-conv: {channels: 1, modes: [2, 3]}]
spectral-conv-wide-real:
  input: {shape: [1, 70], type: real}
  layers: [spectral-conv: {channels: 1, modes: 34}]
spectral-pool-real:
  input: {shape: [1, 7, 6], type: real}
  layers: [spectral-pool]
spectral-pool-complex:
  input: {shape: [1, 7, 6], type: complex}
  layers: [spectral-pool]
attention-real:
  input: {shape: [4, 3, 2], type: real}
  layers: [attention: 2]
attention-complex:
  input: {shape: [4, 3, 2], type: complex}
  layers: [attention: 2]
attention-blocks-real:
  input: {shape: [1, 131], type: real}
  layers: [attention: {causal: true, bias: false}]
transformer-real:
  input: {shape: [4, 3], type: real}
  layers: [transformer: {heads: 2, hidden: 5}]
transformer-complex:
  input: {shape: [4, 3], type: complex}
  layers: [transformer: {heads: 2, hidden: 5}]
transformer-post-norm-complex:
  input: {shape: [3, 4], type: complex}
  layers: [transformer: {hidden: 2, norm-first: false, causal: true, method: modulus, activation: modrelu}]
gru-real:
  input: {shape: [2, 5], type: real}
  layers: [gru: 3]
gru-complex:
  input: {shape: [2, 5], type: complex}
  layers: [gru: 3]
lstm-real:
  input: {shape: [2, 5], type: real}
  layers: [lstm: 3]
lstm-complex:
  input: {shape: [2, 5], type: complex}
  layers: [lstm: 3]
gru-bidirectional-real:
  input: {shape: [2, 4], type: real}
  layers: [gru: {units: 2, bidirectional: true, bias: false}]
lstm-last-complex:
  input: {shape: [1, 4], type: complex}
  layers: [lstm: {units: 2, bidirectional: true, output: last, activation: modrelu}]
stft-real:
  input: {shape: [2, 13], type: real}
  layers: [stft: {size: 8}]
stft-axis-complex:
  input: {shape: [1, 12], type: complex}
  layers: [stft: {size: 5, hop: 3, frequency: axis, window: hamming, padding: zeros}]
stft-uncentred-real:
  input: {shape: [1, 11], type: real}
  layers: [stft: {size: 4, hop: 3, center: false, window: rectangular}]
istft-real:
  input: {shape: [10, 4], type: complex}
  layers: [istft: {size: 8, hop: 3}]
istft-odd-real:
  input: {shape: [1, 3, 5], type: complex}
  layers: [istft: {size: 5, hop: 2, length: 10, window: sqrt-hann}]
istft-complex:
  input: {shape: [1, 4, 3], type: complex}
  layers: [istft: {size: 4, hop: 2, type: complex, center: false, window: hamming}]
reshape-transpose-complex:
  input: {shape: [2, 6], type: complex}
  layers: [reshape: [2, -1, 2], transpose: [2, 0, 1], transpose]
pad-real:
  input: {shape: [1, 3, 4], type: real}
  layers: [pad: {before: [2, 1], after: [1, 3], mode: [reflect, replicate]}, pad: {margin: 1, mode: [circular, zeros]}]
coordinates-real:
  input: {shape: [1, 2, 3], type: real}
  layers: [coordinates, coordinates: {endpoint: true}]
embedding-real:
  input: {shape: [2, 5], type: real}
  layers: [activation: "min(floor(2 * abs(z)), 3)", embedding: {entries: 4, channels: 3}]
round-real:
  input: {shape: [7], type: real}
  layers: [activation: "z * round(3 * z)"]
median-real:
  input: {shape: [2, 5, 4], type: real}
  layers: [pool: {operator: median, window: [3, 2], stride: 1}]
top-k-real:
  input: {shape: [2, 3, 3], type: real}
  layers: [pool: {operator: {top-k: 4}}]
lru-real:
  input: {shape: [2, 7], type: real}
  layers: [lru: 3]
lru-complex:
  input: {shape: [2, 7], type: complex}
  layers: [lru: 3]
rollout-real:
  input: {shape: [1, 4], type: real, periodic: true}
  layers: [rollout: {steps: 19, layers: [residual: {scale: 0.1, layers: [fcnn: {channels: 2, kernel: 2, activation: tanh}]}]}]
long-flow-complex:
  input: {shape: [1, 5], type: complex, periodic: true}
  layers: [flow: {steps: 20, learn-time: true, layers: [fcnn: {channels: 2, kernel: 2, activation: split-tanh}]}]
nested-loops-complex:
  input: {shape: [2, 4], type: complex}
  layers:
    - repeat:
        times: 18
        tied: true
        layers: [residual: {scale: 0.1, layers: [lstm: {units: 1, bidirectional: true}, lru: 2]}]
