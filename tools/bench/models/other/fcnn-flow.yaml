# A flow of fully convolutional layers.
input: {shape: [1, 128], type: real, periodic: true}
layers:
  - flow: {steps: 4, layers: [fcnn: {channels: 6, kernel: 3, activation: tanh}]}
  - repeat: {times: 3, layers: [residual: {layers: [fcnn: {channels: 5, kernel: 5}]}]}
  - pool: sum
train: {batch: 64}
