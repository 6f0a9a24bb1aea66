# One sample at a time.
input: {shape: [64], type: complex}
layers:
  - dense: {units: 256}
  - modrelu
  - dense: {units: 256}
  - modrelu
  - dense: {units: 8}
train: {batch: 1}
