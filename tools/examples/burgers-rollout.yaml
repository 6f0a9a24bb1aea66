# Burgers flow on a ring: one learned step, applied 16 times and trained on every state.
# It does not standardize, which would put the first state and the later ones in different units.
input: {shape: [1, 16], type: real, periodic: true}
layers:
  - rollout:
      steps: 16
      layers:
        - residual:
            scale: 0.1
            layers:
              - conv: {channels: 16, kernel: 7}
              - gelu
              - conv: {channels: 16, kernel: 1}
              - gelu
              - conv: {channels: 1, kernel: 3}
train: {loss: relative-l2, learning-rate: 0.02, schedule: cosine, clip: 1, batch: 32, epochs: 200}
