# Written by tools/bench/peer/graphs.py. fixtures.py there writes their results under PyTorch to pytorch-graphs.safetensors.
graph-0:
  inputs:
    u:
      shape: [2, 6]
      type: complex
    w:
      shape: [2]
      type: complex
    c:
      shape: [2]
      type: real
  layers:
  - conv: {channels: 2, kernel: 2}
    from: u
    as: v0
  - {compute: conj(u) * w / (1 + abs(u)^2), as: v1}
  - {compute: conj(v1) * w / (1 + abs(v1)^2), as: v2}
  - {reuse: v0, from: v2, as: v3}
  - {reuse: v0, from: v2, as: v4}
  - repeat:
      times: 2
      layers:
      - {dense: 2, as: inner}
      - {compute: inner + z * c}
      - {activation: z / (1 + abs(z))}
    from: c
    as: v5
  - {compute: v2 - 0.5 * v0, as: v6}
  - conv: {channels: 2, kernel: 1}
    as: v7
  - {compute: abs(w)^2, as: v8}
  outputs: [v7, v5]
  train:
    loss:
      v5: mse
      v7: {mse: 0.7}
      v8: 0.01
graph-1:
  inputs:
    c:
      shape: [2]
      type: real
    w:
      shape: [1, 7]
      type: complex
    u:
      shape: [1, 7]
      type: complex
  layers:
  - conv: {channels: 2, kernel: 1}
    from: w
    as: v0
  - conv: {channels: 2, kernel: 3}
    from: u
    as: v1
  - residual:
      layers:
      - {dense: 2, as: inner}
      - {compute: inner + z * c}
      - {activation: z / (1 + abs(z))}
    from: c
    as: v2
  - flow:
      steps: 3
      method: rk4
      layers:
      - conv: {channels: 2, kernel: 3}
        as: inner
      - {compute: inner + z * c}
      - {activation: z / (1 + abs(z))}
    from: v0
    as: v3
  - gru: {units: 1}
    from: u
    as: v4
  - residual:
      layers:
      - {dense: 2, as: inner}
      - {compute: inner + z * c}
      - {activation: z / (1 + abs(z))}
    from: v2
    as: v5
  - repeat:
      times: 2
      layers:
      - {dense: 2, as: inner}
      - {compute: inner + z * v5}
      - {activation: z / (1 + abs(z))}
    from: v5
    as: v6
  - flow:
      steps: 3
      method: rk4
      layers:
      - {dense: 2, as: inner}
      - {compute: inner + z * v6}
      - {activation: z / (1 + abs(z))}
    from: v6
    as: v7
  - {dense: 2, from: c, as: v8}
  - {dense: 2, as: v9}
  - {compute: abs(v9)^2, as: v10}
  - flatten: {}
    from: v8
  - {compute: abs(z)}
  - {dense: 3, as: kind}
  outputs: [v9, v7, kind]
  train:
    loss:
      v7: mse
      v9: {mse: 0.7}
      v10: 0.01
      kind: {cross-entropy: 0.3}
graph-2:
  inputs:
    u:
      shape: [1, 7]
      type: complex
    c:
      shape: [1]
      type: complex
    w:
      shape: [1, 7]
      type: complex
  layers:
  - {pool: mean, from: w, as: v0}
  - conv: {channels: 2, kernel: 2}
    from: w
    as: v1
  - repeat:
      times: 2
      layers:
      - conv: {channels: 1, kernel: 3}
        as: inner
      - {compute: inner + z * v0}
      - {activation: z / (1 + abs(z))}
    from: w
    as: v2
  - {dense: 2, from: v0, as: v3}
  - concat: [v1, z]
    from: w
    as: v4
  - residual:
      layers:
      - {dense: 2, as: inner}
      - {compute: inner + z * v3}
      - {activation: z / (1 + abs(z))}
    from: v3
    as: v5
  - repeat:
      times: 2
      layers:
      - {dense: 2, as: inner}
      - {compute: inner + z * v3}
      - {activation: z / (1 + abs(z))}
    from: v5
    as: v6
  - {dense: 2, from: v3, as: v7}
  - conv: {channels: 2, kernel: 3}
    from: v4
    as: v8
  - {pool: mean, from: v4, as: v9}
  - {dense: 2, as: v10}
  - {compute: abs(v6)^2, as: v11}
  outputs: [v10, v8]
  train:
    loss:
      v8: mse
      v10: {mse: 0.7}
      v11: 0.01
graph-3:
  inputs:
    u:
      shape: [1, 7]
      type: real
    c:
      shape: [2]
      type: real
    w:
      shape: [2, 5]
      type: complex
  layers:
  - {dense: 2, from: c, as: v0}
  - {dense: 2, from: v0, as: v1}
  - {dense: 2, from: v1, as: v2}
  - {dense: 2, from: v1, as: v3}
  - {dense: 2, from: v3, as: v4}
  - {dense: 2, from: c, as: v5}
  - {reuse: v3, from: v0, as: v6}
  - {reuse: v4, from: v5, as: v7}
  - flow:
      steps: 3
      method: euler
      layers:
      - {dense: 2, as: inner}
      - {compute: inner + z * v7}
      - {activation: z / (1 + abs(z))}
    from: v3
    as: v8
  - {dense: 2, as: v9}
  - {compute: abs(v7)^2, as: v10}
  outputs: [v9, v7]
  train:
    loss:
      v7: mse
      v9: {mse: 0.7}
      v10: 0.01
graph-4:
  inputs:
    c:
      shape: [2]
      type: complex
    u:
      shape: [2, 7]
      type: real
    w:
      shape: [1]
      type: complex
  layers:
  - flow:
      steps: 3
      method: euler
      layers:
      - {dense: 1, as: inner}
      - {compute: inner + z * w}
      - {activation: z / (1 + abs(z))}
    from: w
    as: v0
  - {dense: 2, from: c, as: v1}
  - {reuse: v1, from: v1, as: v2}
  - {reuse: v1, from: v1, as: v3}
  - repeat:
      times: 2
      layers:
      - {dense: 2, as: inner}
      - {compute: inner + z * v2}
      - {activation: z / (1 + abs(z))}
    from: v2
    as: v4
  - {reuse: v4, from: v4, as: v5}
  - conv: {channels: 2, kernel: 2}
    from: u
    as: v6
  - {reuse: v4, from: v3, as: v7}
  - {reuse: v0, from: w, as: v8}
  - {dense: 1, from: v8, as: v9}
  - {dense: 2, as: v10}
  - {compute: abs(v4)^2, as: v11}
  outputs: [v10, v8]
  train:
    loss:
      v8: mse
      v10: {mse: 0.7}
      v11: 0.01
graph-5:
  inputs:
    u:
      shape: [2, 3, 4]
      type: real
    c:
      shape: [1]
      type: real
    w:
      shape: [1, 3, 4]
      type: real
  layers:
  - {compute: c * c, as: v0}
  - {dense: 2, from: v0, as: v1}
  - residual:
      layers:
      - {dense: 1, as: inner}
      - {compute: inner + z * c}
      - {activation: z / (1 + abs(z))}
    from: c
    as: v2
  - concat: [u, z]
    from: w
    as: v3
  - conv: {channels: 2, kernel: 1}
    from: u
    as: v4
  - repeat:
      times: 2
      layers:
      - {dense: 2, as: inner}
      - {compute: inner + z * v0}
      - {activation: z / (1 + abs(z))}
    from: v1
    as: v5
  - conv: {channels: 2, kernel: 2}
    from: v3
    as: v6
  - conv: {channels: 2, kernel: 1}
    as: v7
  - {compute: abs(w)^2, as: v8}
  - flatten: {}
    from: v6
  - {compute: abs(z)}
  - {dense: 3, as: kind}
  outputs: [v7, v5, kind]
  train:
    loss:
      v5: mse
      v7: {mse: 0.7}
      v8: 0.01
      kind: {cross-entropy: 0.3}
graph-6:
  inputs:
    u:
      shape: [1, 3, 4]
      type: real
    c:
      shape: [1]
      type: complex
    w:
      shape: [2, 5]
      type: complex
  layers:
  - {compute: c * (1 + tanh(re(c))), as: v0}
  - {compute: v0 * (1 + tanh(re(v0))), as: v1}
  - repeat:
      times: 2
      layers:
      - conv: {channels: 1, kernel: 2}
        as: inner
      - {compute: inner + z * u}
      - {activation: z / (1 + abs(z))}
    from: u
    as: v2
  - {compute: v1 - 0.5 * c, as: v3}
  - {pool: mean, from: v2, as: v4}
  - {dense: 1, from: v3, as: v5}
  - repeat:
      times: 4
      tied: true
      layers:
      - {dense: 1, as: inner}
      - {compute: inner + z * v4}
      - {activation: z / (1 + abs(z))}
    from: v4
    as: v6
  - {dense: 2, as: v7}
  - {compute: abs(v5)^2, as: v8}
  outputs: [v7, v5]
  train:
    loss:
      v5: mse
      v7: {mse: 0.7}
      v8: 0.01
graph-7:
  inputs:
    c:
      shape: [1]
      type: complex
    w:
      shape: [1, 6]
      type: complex
    u:
      shape: [1, 6]
      type: real
  layers:
  - gru: {units: 1}
    from: u
    as: v0
  - conv: {channels: 1, kernel: 1}
    from: v0
    as: v1
  - concat: [w, z]
    from: u
    as: v2
  - concat: [v1, z]
    from: v1
    as: v3
  - {dense: 1, from: c, as: v4}
  - {reuse: v4, from: v4, as: v5}
  - {compute: v5 * v5, as: v6}
  - {dense: 2, as: v7}
  - {compute: abs(v6)^2, as: v8}
  - flatten: {}
    from: v6
  - {compute: abs(z)}
  - {dense: 3, as: kind}
  outputs: [v7, v5, kind]
  train:
    loss:
      v5: mse
      v7: {mse: 0.7}
      v8: 0.01
      kind: {cross-entropy: 0.3}
graph-8:
  inputs:
    c:
      shape: [1]
      type: complex
    w:
      shape: [1]
      type: real
    u:
      shape: [2, 7]
      type: complex
  layers:
  - {dense: 1, from: c, as: v0}
  - {reuse: v0, from: v0, as: v1}
  - flow:
      steps: 3
      method: euler
      layers:
      - {dense: 1, as: inner}
      - {compute: inner + z * v1}
      - {activation: z / (1 + abs(z))}
    from: v1
    as: v2
  - {compute: conj(c) * v1 / (1 + abs(c)^2), as: v3}
  - {dense: 1, from: c, as: v4}
  - {dense: 1, from: c, as: v5}
  - concat: [w, z]
    from: v4
    as: v6
  - {dense: 1, from: v5, as: v7}
  - {dense: 2, from: w, as: v8}
  - {dense: 2, as: v9}
  - {compute: abs(v5)^2, as: v10}
  - flatten: {}
    from: v8
  - {compute: abs(z)}
  - {dense: 3, as: kind}
  outputs: [v9, v7, kind]
  train:
    loss:
      v7: mse
      v9: {mse: 0.7}
      v10: 0.01
      kind: {cross-entropy: 0.3}
graph-9:
  inputs:
    w:
      shape: [1, 5]
      type: complex
    u:
      shape: [2, 6]
      type: complex
    c:
      shape: [1]
      type: complex
  layers:
  - repeat:
      times: 3
      tied: true
      layers:
      - {dense: 1, as: inner}
      - {compute: inner + z * c}
      - {activation: z / (1 + abs(z))}
    from: c
    as: v0
  - concat: [v0, z]
    from: u
    as: v1
  - {compute: conj(v1) * v1 / (1 + abs(v1)^2), as: v2}
  - {reuse: v0, from: c, as: v3}
  - {compute: v3 - 0.5 * v0, as: v4}
  - {reuse: v0, from: v3, as: v5}
  - {dense: 1, from: v0, as: v6}
  - {dense: 2, as: v7}
  - {compute: abs(v3)^2, as: v8}
  outputs: [v7, v5]
  train:
    loss:
      v5: mse
      v7: {mse: 0.7}
      v8: 0.01
graph-10:
  inputs:
    u:
      shape: [1, 3, 4]
      type: complex
    w:
      shape: [2, 5]
      type: real
    c:
      shape: [1]
      type: complex
  layers:
  - conv: {channels: 1, kernel: 2}
    from: u
    as: v0
  - flow:
      steps: 3
      method: rk4
      layers:
      - {dense: 1, as: inner}
      - {compute: inner + z * c}
      - {activation: z / (1 + abs(z))}
    from: c
    as: v1
  - concat: [v0, z]
    from: v0
    as: v2
  - concat: [v1, z]
    from: v2
    as: v3
  - {pool: mean, from: v0, as: v4}
  - conv: {channels: 1, kernel: 1}
    from: u
    as: v5
  - residual:
      layers:
      - {dense: 1, as: inner}
      - {compute: inner + z * c}
      - {activation: z / (1 + abs(z))}
    from: v1
    as: v6
  - {compute: v4 - 0.5 * v4, as: v7}
  - {dense: 2, as: v8}
  - {compute: abs(v0)^2, as: v9}
  outputs: [v8, v6]
  train:
    loss:
      v6: mse
      v8: {mse: 0.7}
      v9: 0.01
graph-11:
  inputs:
    c:
      shape: [1]
      type: real
    u:
      shape: [2, 6]
      type: complex
    w:
      shape: [2, 6]
      type: complex
  layers:
  - gru: {units: 2}
    from: u
    as: v0
  - conv: {channels: 2, kernel: 1}
    from: u
    as: v1
  - conv: {channels: 2, kernel: 2}
    from: v1
    as: v2
  - {reuse: v1, from: v0, as: v3}
  - conv: {channels: 2, kernel: 2}
    from: v2
    as: v4
  - repeat:
      times: 2
      layers:
      - conv: {channels: 2, kernel: 3}
        as: inner
      - {compute: inner + z * c}
      - {activation: z / (1 + abs(z))}
    from: v1
    as: v5
  - {reuse: v0, from: v5, as: v6}
  - {compute: v6 * v3, as: v7}
  - repeat:
      times: 2
      layers:
      - conv: {channels: 2, kernel: 1}
        as: inner
      - {compute: inner + z * c}
      - {activation: z / (1 + abs(z))}
    from: v1
    as: v8
  - {pool: mean, from: u, as: v9}
  - {dense: 2, as: v10}
  - {compute: abs(v8)^2, as: v11}
  - flatten: {}
    from: v9
  - {compute: abs(z)}
  - {dense: 3, as: kind}
  outputs: [v10, v8, kind]
  train:
    loss:
      v8: mse
      v10: {mse: 0.7}
      v11: 0.01
      kind: {cross-entropy: 0.3}
