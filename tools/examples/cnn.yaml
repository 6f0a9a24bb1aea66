# CNN: plain layers on a periodic field, then pooling. Shift-invariant.
input: {shape: [1, 64], type: real, periodic: true}
layers:
  - repeat:
      times: 4
      layers:
        - fcnn: {channels: 8, kernel: 3}
  - pool: mean
train: {learning-rate: 3e-3, batch: 32, epochs: 50, init: near-identity}
