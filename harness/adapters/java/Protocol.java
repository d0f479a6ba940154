package splitcheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * The adapter's end of the protocol that docs/adapters.md describes. One thread at a time uses it.
 */
public final class Protocol {
  /** Answers one request: reads its fields, then sends records or splits. */
  public interface Handler {
    void answer(char request) throws Exception;
  }

  /** Ends the whole check. Its message tells the user what to do. */
  public static final class SetupError extends Error {
    private static final long serialVersionUID = 1;

    public SetupError(String message) {
      super(message);
    }
  }

  /** Unwinds out of a reader that would not finish by itself. */
  public static final class Looping extends Error {
    private static final long serialVersionUID = 1;

    public Looping(String message) {
      super(message);
    }
  }

  /** One file of an input. */
  public static final class InputFile {
    public String path;
    public long length;
    public boolean sparse;
  }

  /** The fields of an open request. */
  public static final class Input {
    public String reader;
    public int shortReads;
    public int buffer;
    public final List<InputFile> files = new ArrayList<>();
    public final Map<String, String> options = new LinkedHashMap<>();
  }

  private static final int BUFFER_BYTES = 1 << 16;
  private static final int FLUSH_MILLIS = 25;
  private static final int MAX_CAUSES = 64;
  private static final int MAX_MESSAGE_CHARS = 2000;
  private static final Pattern NOT_USERS =
      Pattern.compile("(java|javax|jdk|sun|scala|splitcheck|org\\.apache|com\\.google)\\.");

  private final DataInputStream in;
  private final OutputStream out;

  /** A plain array, since the checks of a ByteBuffer took a tenth of the time of a sweep. */
  private final byte[] pending = new byte[BUFFER_BYTES];

  private int filled;
  private Input input;

  /** How much of {@link #pending} the timer may send. A lock for each record would cost more. */
  private final AtomicInteger published = new AtomicInteger();

  private int sent;

  /** Takes over standard input and output. Make it before any library is loaded. */
  public Protocol() {
    InputStream pipe = new FileInputStream(FileDescriptor.in);
    in =
        new DataInputStream(
            new BufferedInputStream(
                new InputStream() {
                  @Override
                  public int read() throws IOException {
                    flush();
                    return pipe.read();
                  }

                  @Override
                  public int read(byte[] bytes, int offset, int length) throws IOException {
                    flush();
                    return pipe.read(bytes, offset, length);
                  }
                },
                BUFFER_BYTES));
    out = takeOverOutput();
    System.setIn(new ByteArrayInputStream(new byte[0]));
    String scratch = System.getenv("TMPDIR");
    if (scratch != null) {
      System.setProperty("java.io.tmpdir", scratch);
    }
    byte[] greeting = "splitcheck-adapter 1\n".getBytes(UTF_8);
    putRaw(greeting, greeting.length);
    // A write for each reply would cost as much as the read. The timer still sends what came
    // before a hang, so that the hang is blamed on the right request.
    Thread timer = new Thread(this::flushRegularly, "splitcheck-flush");
    timer.setDaemon(true);
    timer.start();
  }

  /** Java has no dup, but it can reopen the pipe, and closing descriptor 1 points it at nothing. */
  private static OutputStream takeOverOutput() {
    PrintStream original = System.out;
    System.setOut(System.err);
    try {
      OutputStream reopened = new FileOutputStream("/dev/fd/1", true);
      original.close();
      redirectDescriptor();
      return reopened;
    } catch (IOException noSuchDevice) {
      return new FileOutputStream(FileDescriptor.out);
    }
  }

  /**
   * Closing has left FileDescriptor.out invalid, so that a library which writes to it would fail.
   */
  private static void redirectDescriptor() {
    try {
      Field number = FileDescriptor.class.getDeclaredField("fd");
      number.setAccessible(true);
      number.setInt(FileDescriptor.out, 2);
    } catch (ReflectiveOperationException | RuntimeException notOpened) {
      // Java 17 and later need --add-opens=java.base/java.io=ALL-UNNAMED.
    }
  }

  /** Sends the declaration, answers requests until there are no more, and exits. */
  public void serve(String declaration, Handler handler) throws IOException {
    tag('A');
    put(declaration);
    for (int request = in.read(); request >= 0; request = in.read()) {
      if (request == 'O') {
        input = readInput();
        continue;
      }
      try {
        handler.answer((char) request);
        tag('D');
      } catch (Throwable thrown) {
        fail(thrown);
      }
      publish();
    }
    System.exit(0);
  }

  /** The input that was opened last. Each open request makes a new object. */
  public Input input() {
    return input;
  }

  /** Reads a number field of the request. */
  public long number() throws IOException {
    return in.readLong();
  }

  /** Reads a bytes field of the request. */
  public byte[] bytes() throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }

  /** Reads a text field of the request. */
  public String text() throws IOException {
    return new String(bytes(), UTF_8);
  }

  /** Sends a record with no key. */
  public void record(byte[] value, int length) {
    tag('V');
    put(value, length);
  }

  /** Sends a record whose key is an integer. */
  public void record(long position, byte[] value, int length) {
    tag('P');
    put(position);
    put(value, length);
  }

  /** Sends a record whose key is content. */
  public void record(byte[] key, int keyLength, byte[] value, int length) {
    tag('K');
    put(key, keyLength);
    put(value, length);
  }

  /** Sends a split. Each extent is three numbers: file, start and end. */
  public void split(byte[] token, int tokenLength, long... extents) {
    tag('S');
    put(token, tokenLength);
    put(extents.length / 3);
    for (long number : extents) {
      put(number);
    }
  }

  /** Says, in a reply with splits, that the input cannot be split. */
  public void unsplittable() {
    tag('U');
  }

  /** Says, in a reply with a job's records, how many pieces the job read. */
  public void pieces(long count) {
    tag('N');
    put(count);
    publish();
  }

  /** Ends the whole check with a sentence for the user, in place of a declaration or a reply. */
  public void refuse(String message) {
    tag('X');
    put(message);
    flush();
    Runtime.getRuntime().halt(2);
  }

  /** The innermost cause, which is what tells one failure from another. */
  public static Throwable rootCause(Throwable thrown) {
    for (int depth = 0; thrown.getCause() != null && depth < MAX_CAUSES; depth++) {
      thrown = thrown.getCause();
    }
    return thrown;
  }

  private void fail(Throwable thrown) {
    Throwable cause = rootCause(thrown);
    String message = cause.getMessage() == null ? "" : cause.getMessage();
    if (cause instanceof SetupError) {
      refuse(message);
    }
    boolean looping = cause instanceof Looping;
    tag(looping ? 'L' : cause instanceof OutOfMemoryError ? 'C' : 'E');
    put(looping ? "" : cause.getClass().getName());
    message = message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS));
    put(looping ? message : (message + usersFrame(cause)).trim());
  }

  /** Where in the user's own code it was thrown, if any of that was running. */
  private static String usersFrame(Throwable thrown) {
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (!NOT_USERS.matcher(frame.getClassName()).lookingAt()) {
        return " (at " + frame.getFileName() + ":" + frame.getLineNumber() + ")";
      }
    }
    return "";
  }

  private Input readInput() throws IOException {
    Input opened = new Input();
    opened.reader = text();
    opened.shortReads = (int) number();
    opened.buffer = (int) number();
    for (long left = number(); left > 0; left--) {
      InputFile file = new InputFile();
      file.path = text();
      file.length = number();
      file.sparse = number() != 0;
      opened.files.add(file);
    }
    for (long left = number(); left > 0; left--) {
      opened.options.put(text(), text());
    }
    return opened;
  }

  private void tag(char tag) {
    makeRoom(1);
    pending[filled++] = (byte) tag;
  }

  private void put(long number) {
    putInt((int) (number >> 32));
    putInt((int) number);
  }

  private void putInt(int number) {
    makeRoom(4);
    byte[] bytes = pending;
    int at = filled;
    bytes[at] = (byte) (number >> 24);
    bytes[at + 1] = (byte) (number >> 16);
    bytes[at + 2] = (byte) (number >> 8);
    bytes[at + 3] = (byte) number;
    filled = at + 4;
  }

  private void put(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    put(bytes, bytes.length);
  }

  private void put(byte[] bytes, int length) {
    putInt(length);
    putRaw(bytes, length);
    publish();
  }

  private void putRaw(byte[] bytes, int length) {
    for (int done = 0; done < length; ) {
      makeRoom(1);
      int part = Math.min(length - done, BUFFER_BYTES - filled);
      System.arraycopy(bytes, done, pending, filled, part);
      filled += part;
      done += part;
    }
  }

  private void makeRoom(int bytes) {
    if (filled > BUFFER_BYTES - bytes) {
      flush();
    }
  }

  private void publish() {
    published.lazySet(filled);
  }

  private synchronized void flush() {
    publish();
    sendPublished();
    filled = 0;
    sent = 0;
    publish();
  }

  private synchronized void sendPublished() {
    try {
      int end = published.get();
      out.write(pending, sent, end - sent);
      sent = end;
    } catch (IOException harnessGone) {
      Runtime.getRuntime().halt(1);
    }
  }

  private void flushRegularly() {
    try {
      while (true) {
        Thread.sleep(FLUSH_MILLIS);
        sendPublished();
      }
    } catch (InterruptedException stopped) {
      sendPublished();
    }
  }
}
