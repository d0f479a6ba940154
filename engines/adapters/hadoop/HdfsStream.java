package splitcheck;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;

/**
 * Adds what the streams of HDFS have gained since Hadoop 2.7. That release lacks the interfaces, so
 * they cannot be named here; in later ones these methods override those of the superclass.
 */
final class HdfsStream extends FSDataInputStream {
  private static final List<String> CAPABILITIES =
      Arrays.asList(
          "in:readahead", "dropbehind", "in:unbuffer", "in:readbytebuffer", "in:preadbytebuffer");

  HdfsStream(FSInputStream in) {
    super(in);
  }

  public boolean hasCapability(String capability) {
    return CAPABILITIES.contains(capability.toLowerCase(Locale.ROOT));
  }

  public int read(long position, ByteBuffer buffer) throws IOException {
    if (!buffer.hasRemaining()) {
      return 0;
    }
    byte[] bytes = new byte[buffer.remaining()];
    int count = position < 0 ? -1 : read(position, bytes, 0, bytes.length);
    buffer.put(bytes, 0, Math.max(0, count));
    return count;
  }

  public void readFully(long position, ByteBuffer buffer) throws IOException {
    while (buffer.hasRemaining()) {
      int count = read(position, buffer);
      if (count < 0) {
        throw new EOFException("End of file reached before reading fully.");
      }
      position += count;
    }
  }
}
