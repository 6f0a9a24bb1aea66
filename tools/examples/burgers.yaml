# Burgers flow on a ring, from its first state to its last: a residual shift-equivariant network.
input: {shape: [1, 16], type: real, periodic: true}
layers:
  - repeat:
      times: 6
      layers:
        - residual:
            scale: 0.25
            layers:
              - fcnn: {channels: 12, kernel: 7, anchor: center, activation: tanh}
train: {standardize: true, loss: relative-l2, learning-rate: 0.02, schedule: cosine, batch: 32, epochs: 200}
