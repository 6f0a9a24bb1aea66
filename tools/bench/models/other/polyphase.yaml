# Changes of resolution that keep the symmetry.
input: {shape: [1, 32, 32], type: real, periodic: true}
layers:
  - conv: {channels: 8, kernel: 3}
  - polyphase: {layers: [conv: {channels: 8, kernel: 3}, relu]}
  - polyphase-down
  - upsample: {mode: linear}
  - upsample
  - pool: {operator: min, window: 3, stride: 1, padding: circular}
  - pool: softmax-modulus
  - dense: {units: 4}
  - softmax
train: {batch: 16}
