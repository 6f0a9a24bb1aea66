# Between real and complex values.
input: {shape: [4, 500], type: complex}
layers:
  - conv: {channels: 6, kernel: 5}
  - parallel: {join: concat, branches: [[real], [imag], [arg], [modulus], [to-real]]}
  - conv: {channels: 12, kernel: 1}
  - to-complex
  - conv: {channels: 1, kernel: 3}
train: {batch: 16}
