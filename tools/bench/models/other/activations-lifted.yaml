# Real functions in split and polar form.
input: {shape: [16], type: complex}
layers:
  - dense: {units: 64}
  - parallel:
      join: sum
      branches:
        - [split: gelu]
        - [split: elu]
        - [polar: silu]
        - [polar: softplus]
        - [axis-relu]
  - dense: {units: 1}
train: {batch: 512}
