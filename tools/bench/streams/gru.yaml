# A recurrent model of an amplifier, on I and Q as two real channels.
input: {shape: [2, 256], type: real}
layers:
  - gru: 16
  - conv: {channels: 2, kernel: 1}
