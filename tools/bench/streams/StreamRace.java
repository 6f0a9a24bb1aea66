import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import com.sun.management.ThreadMXBean;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.SignalStream;
import dev.argand.onnx.OnnxExport;
import dev.argand.store.ModelFiles;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/**
 * Times each block of a stream, beside ONNX Runtime's Java API on the model's streaming export.
 * Both have one thread and the same random weights. They take turns, so that both meet the same
 * noise from the machine.
 */
final class StreamRace {
  private static final int[] BLOCKS = {64, 256, 1024, 4096};
  private static final int TURNS = 4;
  private static final long TURN_NANOS = Long.getLong("turn.millis", 500) * 1_000_000;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** Runs one block. */
  private interface Runner {
    void run() throws OrtException;
  }

  /** The times of one runner's blocks. */
  private static final class Times {
    private final long[] nanos = new long[1 << 22];
    private int count;
    private long bytes;

    void take(Runner runner) throws OrtException {
      long allocated = THREADS.getCurrentThreadAllocatedBytes();
      long end = System.nanoTime() + TURN_NANOS;
      for (long before = System.nanoTime(), after; before < end && count < nanos.length; before = after) {
        runner.run();
        after = System.nanoTime();
        nanos[count++] = after - before;
      }
      bytes += THREADS.getCurrentThreadAllocatedBytes() - allocated;
    }

    /** Millions of samples a second, the 99.9th percentile in µs, and bytes for each block. */
    String cells(int block) {
      Arrays.sort(nanos, 0, count);
      return String.format(
          Locale.ROOT,
          "%.2f | %.0f | %d",
          1e3 * block * count / Arrays.stream(nanos, 0, count).sum(),
          nanos[(int) (0.999 * (count - 1))] / 1e3,
          bytes / count);
    }
  }

  void main(String[] models) throws OrtException {
    IO.println(
        "| Model | Block | Argand, Msamples/s | 99.9%, µs | bytes | ONNX Runtime, Msamples/s | 99.9%, µs | bytes |");
    IO.println("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (String model : models) {
      Network network = Network.of(ModelFiles.read(Path.of(model)).withTrain("standardize", false));
      SignalStream stream = network.predictor(RunSettings.defaults().withThreads(1)).stream().warmUp();
      for (int block : BLOCKS) {
        // An export for one length of block spares the peer all arithmetic on shapes.
        byte[] exported = OnnxExport.of(network).streaming(block).bytes();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
          options.setIntraOpNumThreads(1);
          try (OrtSession session = OrtEnvironment.getEnvironment().createSession(exported, options)) {
            String name = Path.of(model).getFileName().toString();
            IO.println("| " + name + " | " + block + " | " + race(stream, session, block) + " |");
          }
        }
      }
    }
  }

  private static String race(SignalStream stream, OrtSession session, int block)
      throws OrtException {
    Random random = new Random(1);
    float[] input = new float[block * stream.inputWidth()];
    for (int index = 0; index < input.length; index++) {
      input[index] = (float) random.nextGaussian(0, 0.3);
    }
    float[] output = new float[stream.maxOutputs(block) * stream.outputWidth()];
    stream.reset();
    Runner argand = () -> stream.push(input, output);
    Runner peer = new Peer(session, input, output);
    new Times().take(peer);
    new Times().take(argand);
    Times ours = new Times();
    Times theirs = new Times();
    for (int turn = 0; turn < TURNS; turn++) {
      ours.take(argand);
      theirs.take(peer);
    }
    return ours.cells(block) + " | " + theirs.cells(block);
  }

  /**
   * ONNX Runtime at its fastest: every tensor is a direct buffer that is made once, and the outputs
   * are pinned. It is spared the interleaving of channels.
   */
  private static final class Peer implements Runner {
    private final OrtSession session;
    private final float[] input;
    private final float[] output;
    private final FloatBuffer x;
    private final FloatBuffer y;

    // For each of the two states that a block may start from.
    private final List<Map<String, OnnxTensor>> inputs = List.of(new HashMap<>(), new HashMap<>());
    private final List<Map<String, OnnxTensor>> outputs = List.of(new HashMap<>(), new HashMap<>());
    private int side;

    Peer(OrtSession session, float[] input, float[] output) throws OrtException {
      this.session = session;
      this.input = input;
      this.output = output;
      x = direct(input.length);
      y = direct(output.length);
      for (int each = 0; each < 2; each++) {
        inputs.get(each).put("x", tensor(x, shape(session.getInputInfo().get("x"), input.length)));
        outputs.get(each).put("y", tensor(y, shape(session.getOutputInfo().get("y"), output.length)));
        for (NodeInfo state : session.getInputInfo().values()) {
          if (!state.getName().equals("x")) {
            long[] shape = shape(state, 1);
            OnnxTensor value = tensor(direct((int) size(shape)), shape);
            inputs.get(each).put(state.getName(), value);
            outputs.get(1 - each).put("next_" + state.getName(), value);
          }
        }
      }
    }

    @Override
    public void run() throws OrtException {
      x.put(0, input);
      session.run(inputs.get(side), outputs.get(side)).close();
      y.get(0, output);
      side = 1 - side;
    }

    /** The shape for a batch of one, with a free length that makes up so many numbers. */
    private static long[] shape(NodeInfo port, int numbers) {
      long[] shape = ((TensorInfo) port.getInfo()).getShape();
      shape[0] = 1;
      long others = Math.abs(size(shape));
      return Arrays.stream(shape).map(size -> size < 0 ? numbers / others : size).toArray();
    }

    private static long size(long[] shape) {
      return Arrays.stream(shape).reduce(1, Math::multiplyExact);
    }

    private static FloatBuffer direct(int numbers) {
      return ByteBuffer.allocateDirect(Float.BYTES * numbers)
          .order(ByteOrder.nativeOrder())
          .asFloatBuffer();
    }

    private static OnnxTensor tensor(FloatBuffer numbers, long[] shape) throws OrtException {
      return OnnxTensor.createTensor(OrtEnvironment.getEnvironment(), numbers, shape);
    }
  }
}
