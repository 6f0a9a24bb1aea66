# The analytic functions, side by side and away from their poles.
input: {shape: [16], type: complex}
layers:
  - dense: {units: 64}
  - activation: z / 4
  - parallel:
      join: sum
      branches:
        - [sigmoid]
        - [tanh]
        - [tan]
        - [sin]
        - [sinh]
  - dense: {units: 1}
train: {batch: 512}
