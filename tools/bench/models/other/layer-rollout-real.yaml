# rollout, on real values.
input: {shape: [2, 128], type: real}
layers:
  - rollout: {steps: 40, layers: [residual: {scale: 0.1, layers: [conv: {channels: 8, kernel: 5}, tanh, conv: {channels: 2, kernel: 1}]}]}
train: {batch: 16}
