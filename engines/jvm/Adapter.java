package splitcheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * The adapter's end of the protocol that docs/adapters.md describes. For a reader of ranges, call
 * {@link #serve(RangeReader)}. Any other makes an Adapter before it loads a library.
 */
public final class Adapter {
  private static final int BUFFER_BYTES = 1 << 16;

  public final Replies replies = new Replies();
  private final DataInputStream in;
  private String clashRemedy = "put one version of it on the class path";
  private OpenInput.Opener opener;
  private Input input;
  private OpenInput opened;

  /** Takes over standard input and output. */
  public Adapter() {
    InputStream pipe =
        new FilterInputStream(new FileInputStream(FileDescriptor.in)) {
          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            // No more requests come until the last have been answered.
            replies.flush();
            return super.read(bytes, offset, length);
          }
        };
    in = new DataInputStream(new BufferedInputStream(pipe, BUFFER_BYTES));
    System.setIn(new ByteArrayInputStream(new byte[0]));
    String scratch = System.getenv("TMPDIR");
    if (scratch != null) {
      System.setProperty("java.io.tmpdir", scratch);
    }
  }

  /** Serves a reader of ranges that declares nothing, until splitcheck has finished. */
  public static void serve(RangeReader reader) throws IOException {
    serve(new Declaration(), reader);
  }

  /** Serves a reader of ranges, until splitcheck has finished. */
  public static void serve(Declaration declaration, RangeReader reader) throws IOException {
    Adapter adapter = new Adapter();
    adapter.run(
        declaration,
        input ->
            new OpenInput() {
              @Override
              public void readRange(int file, long start, long end) throws Exception {
                reader.read(input.files.get(file).path, start, end, input.options, adapter.replies);
              }
            });
  }

  /** Sets what users are told to do when two versions of a library clash. */
  public Adapter onClash(String remedy) {
    clashRemedy = remedy;
    return this;
  }

  /** Sends the declaration, answers requests until there are no more, and exits. */
  public void run(Declaration declaration, OpenInput.Opener opener) throws IOException {
    this.opener = opener;
    replies.declare(declaration);
    for (int request = in.read(); request >= 0; request = in.read()) {
      if (request == 'O') {
        input = readInput();
        opened = null;
        continue;
      }
      try {
        answer(request);
        replies.done();
      } catch (Throwable thrown) {
        replies.fail(Faults.screened(thrown, input, clashRemedy));
      }
    }
    System.exit(0);
  }

  /** Each request's fields are read before anything can throw, to keep our place in the stream. */
  private void answer(int request) throws Exception {
    if (request == 'T') {
      byte[] token = bytes();
      opened().readToken(token);
    } else if (request == 'W') {
      String folder = text();
      List<byte[][]> records = new ArrayList<>();
      for (long left = in.readLong(); left > 0; left--) {
        records.add(new byte[][] {bytes(), bytes()});
      }
      opened().write(folder, records);
    } else if (request == 'R') {
      long[] fields = numbers(3);
      opened().readRange((int) fields[0], fields[1], fields[2]);
    } else if (request == 'H') {
      long[] fields = numbers(4);
      opened().handOver(fields[0], fields[1], fields[2], fields[3]);
    } else if (request == 'S') {
      long size = in.readLong();
      opened().sendSplits(size);
    } else if (request == 'J') {
      long size = in.readLong();
      opened().runJob(size);
    } else {
      throw new SetupError("the adapter does not know the request " + (char) request);
    }
  }

  private OpenInput opened() throws Exception {
    if (opened == null) {
      opened = opener.open(input);
    }
    return opened;
  }

  private Input readInput() throws IOException {
    Input next = new Input();
    next.reader = text();
    next.shortReads = (int) in.readLong();
    next.buffer = (int) in.readLong();
    for (long left = in.readLong(); left > 0; left--) {
      Input.File file = new Input.File();
      file.path = text();
      file.length = in.readLong();
      file.sparse = in.readLong() != 0;
      next.files.add(file);
    }
    for (long left = in.readLong(); left > 0; left--) {
      next.options.put(text(), text());
    }
    return next;
  }

  private long[] numbers(int count) throws IOException {
    long[] numbers = new long[count];
    for (int index = 0; index < count; index++) {
      numbers[index] = in.readLong();
    }
    return numbers;
  }

  private byte[] bytes() throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }

  private String text() throws IOException {
    return new String(bytes(), UTF_8);
  }
}
