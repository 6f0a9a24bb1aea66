# resCNN: residual layers on a periodic field, then pooling. Shift-invariant.
input: {shape: [1, 64], type: real, periodic: true}
layers:
  - repeat:
      times: 16
      layers:
        - residual:
            scale: 0.25
            layers:
              - fcnn: {channels: 4, kernel: 2}
  - pool: mean
train: {learning-rate: 3e-3, batch: 32, epochs: 50}
