# One large image.
input: {shape: [1, 1024, 1024], type: complex}
layers:
  - conv: {channels: 4, kernel: 3}
  - modrelu
  - conv: {channels: 4, kernel: 3}
  - modrelu
  - conv: {channels: 1, kernel: 3}
train: {batch: 1}
