input: {shape: [8], type: complex}
layers:
  - dense: {units: 32}
  - saturate: {level: 2}
  - dense: {units: 1}
