# eqCODE: flows on a periodic field. Shift-equivariant, and invertible.
input: {shape: [1, 64], type: real, periodic: true}
layers:
  - repeat:
      times: 2
      layers:
        - flow:
            steps: 4
            layers:
              - fcnn: {channels: 4, kernel: 3, activation: tanh}
train: {learning-rate: 3e-3, batch: 32, epochs: 50}
