"""A GNU Radio flow graph that sends a noisy tone through two named pipes, and keeps both ends."""

import time

from gnuradio import analog, blocks, gr

SAMPLES = 200_000
SIZE = gr.sizeof_gr_complex

graph = gr.top_block()
tone = analog.sig_source_c(1e6, analog.GR_COS_WAVE, 12e3, 0.5)
noise = analog.noise_source_c(analog.GR_GAUSSIAN, 0.1, 1)
both = blocks.add_cc()
sent = blocks.head(SIZE, SAMPLES)
to_model = blocks.file_sink(SIZE, "to-model")
to_model.set_unbuffered(True)
graph.connect(tone, (both, 0))
graph.connect(noise, (both, 1))
graph.connect(both, sent, to_model)
graph.connect(sent, blocks.file_sink(SIZE, "sent.cf32"))
graph.connect(blocks.file_source(SIZE, "from-model", False), blocks.file_sink(SIZE, "received.cf32"))
graph.start()
# A file sink keeps its pipe open after its last sample, so the model would wait for more.
while to_model.nitems_read(0) < SAMPLES:
    time.sleep(0.05)
to_model.close()
to_model.do_update()
graph.wait()
