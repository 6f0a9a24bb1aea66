# Down by a stride and up by its transpose, with a skip.
input: {shape: [2, 48, 48], type: complex}
layers:
  - conv: {channels: 8, kernel: 3}
  - parallel:
      join: concat
      branches:
        - []
        - - conv: {channels: 16, kernel: 3, stride: 2}
          - modrelu
          - conv-transpose: {channels: 8, kernel: 4, stride: 2, padding: zeros}
  - conv: {channels: 2, kernel: 3}
train: {batch: 8}
