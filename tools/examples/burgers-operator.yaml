# Burgers flow on a ring, from its first state to a later one: a Fourier neural operator. No weight
# depends on the grid, so the model also runs on finer ones.
input: {shape: [1, 64], type: real, periodic: true}
layers:
  - conv: {channels: 12, kernel: 1}
  - repeat:
      times: 3
      layers:
        - parallel:
            join: sum
            branches:
              - - spectral-conv: {channels: 12, modes: 12}
              - - conv: {channels: 12, kernel: 1}
        - gelu
  - conv: {channels: 1, kernel: 1}
train: {loss: relative-l2, learning-rate: 0.01, schedule: cosine, batch: 16, epochs: 40, seed: 1}
