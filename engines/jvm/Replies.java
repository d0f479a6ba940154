package splitcheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** Where a reader sends its records and splits. One thread at a time uses it. */
public final class Replies {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int FLUSH_MILLIS = 25;
  private static final int MAX_MESSAGE_CHARS = 2000;
  private static final Pattern NOT_USERS =
      Pattern.compile("(java|javax|jdk|sun|scala|splitcheck|org\\.apache|com\\.google)\\.");

  private final OutputStream out;

  /** A plain array, since the checks of a ByteBuffer took a tenth of the time of a sweep. */
  private final byte[] pending = new byte[BUFFER_BYTES];

  private int filled;

  /** How much of {@link #pending} the timer may send. A lock for each record would cost more. */
  private final AtomicInteger published = new AtomicInteger();

  private int sent;

  Replies() {
    out = takeOverOutput();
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

  /** Sends the first bytes of an array as a record with no key. */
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

  /** Sends a record with no key. */
  public void record(byte[] value) {
    record(value, value.length);
  }

  /** Sends a record with no key, as UTF-8. */
  public void record(String value) {
    record(value.getBytes(UTF_8));
  }

  /** Sends a row. A field is null, or bytes, or else is sent as its text. */
  public void row(Object... fields) {
    tag('F');
    put(fields.length);
    for (Object field : fields) {
      if (field == null) {
        putInt(-1);
      } else if (field instanceof byte[]) {
        put((byte[]) field, ((byte[]) field).length);
      } else {
        put(field.toString());
      }
    }
  }

  /** Says that a running read has given up this range. */
  public void handedOver(long start, long end) {
    tag('G');
    put(start);
    put(end);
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

  void declare(Declaration declaration) {
    tag('A');
    put(declaration.toString());
  }

  void done() {
    tag('D');
    publish();
  }

  /** Ends a reply with what the reader threw. */
  void fail(Throwable thrown) {
    Throwable cause = Faults.rootCause(thrown);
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

  synchronized void flush() {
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
