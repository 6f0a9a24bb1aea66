input: {shape: [4], type: complex}
layers: [dense: {units: 4}, modrelu, dense: {units: 1}]
train: {optimizer: adam, learning-rate: 0.003, epochs: 400, batch: 7, schedule: cosine, standardize: true, seed: 3}
