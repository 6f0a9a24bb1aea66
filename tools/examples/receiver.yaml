# An OFDM receiver: from one symbol of 64 subcarriers, the channel and two bits for each subcarrier.
inputs:
  received: {shape: [1, 64], type: complex, periodic: true}
  pilots: {shape: [1, 64], type: complex, periodic: true} # of modulus 1, and 0 where data were sent
  noise: {shape: [1], type: real} # its variance
layers:
  # The noise level chooses a mix of smoothing filters.
  - compute: log(abs(noise)) / 2 + 1
  - dense: 8
  - tanh
  - {dense: 4, as: mix}
  - compute: received * conj(pilots)
  - conv: {channels: 4, kernel: 64, bias: false}
  - compute: z * mix
  - {channel-sum: {}, as: first}
  # Soft decisions then serve as more pilots.
  - compute: received * conj(first) / (noise + 0.01)
  - conv: {channels: 1, kernel: 1, bias: false, init: near-identity}
  - split-tanh
  - {compute: "where(abs(pilots) > 0, pilots, z / sqrt(2))", as: sent}
  - compute: (received - first * sent) * conj(sent)
  - {conv: {channels: 4, kernel: 64, bias: false, init: zeros}, as: corrections}
  - {dense: 4, from: mix}
  - compute: corrections * z
  - channel-sum
  - {compute: first + z, as: channel}
  - compute: 2 * received * conj(channel) / (noise + 0.01)
  - {to-real: {}, as: bits}
  - {compute: "where(abs(pilots) > 0, 0, 1)", as: data}
outputs: [channel, bits]
train:
  loss: {channel: relative-l2, bits: {binary-cross-entropy: {weight: 0.1, mask: data}}}
  learning-rate: 5e-3
  schedule: cosine
  epochs: 12
  seed: 1
