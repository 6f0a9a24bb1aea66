# A batch smaller than a vector.
input: {shape: [50], type: real}
layers:
  - dense: {units: 300}
  - gelu
  - dense: {units: 200}
  - silu
  - dense: {units: 10}
train: {batch: 7, loss: cross-entropy}
