# A U-Net of three resolutions that commutes with every shift, odd ones too.
# Each side of the input must be a multiple of 4.
input: {shape: [1, 32, 32], type: complex, periodic: true}
layers:
  - conv: {channels: 8, kernel: 3}
  - modrelu
  - parallel:
      join: concat
      branches:
        - []                                    # the skip connection
        - - polyphase:                          # half the resolution
              layers:
                - conv: {channels: 16, kernel: 3}
                - modrelu
                - parallel:
                    join: concat
                    branches:
                      - []
                      - - polyphase:            # a quarter
                            layers:
                              - conv: {channels: 16, kernel: 3}
                              - modrelu
                - conv: {channels: 8, kernel: 3}
                - modrelu
  - conv: {channels: 8, kernel: 3}              # also fills the gaps that upsampling leaves
  - modrelu
  - conv: {channels: 1, kernel: 1}
train: {learning-rate: 3e-3, batch: 16, epochs: 30}
