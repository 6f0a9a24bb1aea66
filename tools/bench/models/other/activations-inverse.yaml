# The inverse functions and z Log z, side by side.
input: {shape: [16], type: complex}
layers:
  - dense: {units: 64}
  - activation: z / 4
  - parallel:
      join: sum
      branches:
        - [arcsin]
        - [arccos]
        - [arctan]
        - [arcsinh]
        - [arctanh]
        - [zlogz]
  - dense: {units: 1}
train: {batch: 512}
