# A typed formula with learned parameters.
input: {shape: [16], type: complex}
layers:
  - dense: {units: 64}
  - activation:
      formula: gain * z * exp(-abs(z)^2 / width) + sin(re(z))
      options: {width: 4}
      parameters: {gain: 1+0i}
  - dense: {units: 1}
train: {batch: 512}
