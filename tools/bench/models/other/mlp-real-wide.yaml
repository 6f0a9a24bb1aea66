# A real classifier, all matrix products.
input: {shape: [784], type: real}
layers:
  - dense: {units: 512}
  - relu
  - dense: {units: 256}
  - relu
  - dense: {units: 10}
train: {batch: 128, loss: cross-entropy}
