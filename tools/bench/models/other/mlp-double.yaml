# A dense network in double precision.
input: {shape: [32], type: complex}
layers:
  - dense: {units: 128}
  - modrelu
  - dense: {units: 128}
  - polar-tanh
  - dense: {units: 4}
train: {batch: 128}
