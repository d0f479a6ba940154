package splitcheck;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.fs.ByteBufferReadable;
import org.apache.hadoop.fs.CanSetDropBehind;
import org.apache.hadoop.fs.CanSetReadahead;
import org.apache.hadoop.fs.CanUnbuffer;
import org.apache.hadoop.fs.FSInputStream;

/** A file of the input. Its streams act as those of HDFS do, short reads included. */
final class StagedFile implements Closeable {
  private static final int MAX_IN_MEMORY = 16 << 20;
  private static final int WINDOW_BYTES = 1 << 16;
  private static final long MAX_SPARSE_BYTES = 16 << 20;
  private static final int MAX_READS_AT_END = 1_000_000;

  final long length;
  private final Input.File file;
  private final int mostPerRead;
  private byte[] whole;
  private RandomAccessFile disk;

  StagedFile(Input.File file, int shortReads) {
    this.file = file;
    length = file.length;
    mostPerRead = shortReads > 0 ? shortReads : Integer.MAX_VALUE;
  }

  synchronized FSInputStream open() throws IOException {
    if (whole == null && length <= MAX_IN_MEMORY) {
      whole = Files.readAllBytes(Paths.get(file.path));
    }
    return new Stream(whole);
  }

  private synchronized void readFully(long position, byte[] bytes, int count) throws IOException {
    if (disk == null) {
      disk = new RandomAccessFile(file.path, "r");
    }
    disk.seek(position);
    disk.readFully(bytes, 0, count);
  }

  @Override
  public synchronized void close() throws IOException {
    if (disk != null) {
      disk.close();
    }
  }

  private final class Stream extends FSInputStream
      implements ByteBufferReadable, CanSetDropBehind, CanSetReadahead, CanUnbuffer {
    private final byte[] window;
    private long windowStart;
    private long windowEnd;
    private long position;
    private long bytesLoaded;
    private int readsAtEnd;
    private boolean closed;

    Stream(byte[] whole) {
      window = whole == null ? new byte[WINDOW_BYTES] : whole;
      windowEnd = whole == null ? 0 : whole.length;
    }

    /** Moves past up to {@code wanted} bytes of the window. Returns how many, or -1 at the end. */
    private int advance(int wanted) throws IOException {
      checkOpen();
      if (wanted == 0) {
        return 0;
      }
      if (position >= length) {
        if (++readsAtEnd > MAX_READS_AT_END) {
          throw new Looping("it keeps reading at the end of the file");
        }
        return -1;
      }
      if (position < windowStart || position >= windowEnd) {
        load();
      }
      int count = (int) Math.min(Math.min(wanted, mostPerRead), windowEnd - position);
      position += count;
      return count;
    }

    private void checkOpen() throws IOException {
      if (closed) {
        throw new IOException("Stream closed");
      }
    }

    private void load() throws IOException {
      int count = (int) Math.min(window.length, length - position);
      bytesLoaded += count;
      if (file.sparse && bytesLoaded > MAX_SPARSE_BYTES) {
        throw new Looping("it reads far outside its range");
      }
      StagedFile.this.readFully(position, window, count);
      windowStart = position;
      windowEnd = position + count;
    }

    @Override
    public int read() throws IOException {
      return advance(1) < 0 ? -1 : window[(int) (position - windowStart) - 1] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int wanted) throws IOException {
      return read(ByteBuffer.wrap(bytes, offset, wanted));
    }

    /** Unless short reads are asked for, a read does not stop at the window's edge. */
    @Override
    public int read(ByteBuffer bytes) throws IOException {
      int wanted =
          (int) Math.min(Math.min(bytes.remaining(), mostPerRead), Math.max(1, length - position));
      int done = 0;
      do {
        int count = advance(wanted - done);
        if (count <= 0) {
          return count;
        }
        bytes.put(window, (int) (position - windowStart) - count, count);
        done += count;
      } while (done < wanted);
      return done;
    }

    /** Hadoop 2's default would seek past the end, and throw. */
    @Override
    public int read(long at, byte[] bytes, int offset, int wanted) throws IOException {
      return super.read(Math.min(at, length), bytes, offset, wanted);
    }

    @Override
    public void seek(long target) throws IOException {
      checkOpen();
      if (target < 0 || target > length) {
        throw new EOFException(
            target < 0 ? "Cannot seek to a negative offset" : "Cannot seek after EOF");
      }
      position = target;
    }

    @Override
    public long skip(long count) {
      long skipped = Math.max(0, Math.min(count, length - position));
      position += skipped;
      return skipped;
    }

    @Override
    public int available() throws IOException {
      checkOpen();
      return (int) Math.min(length - position, Integer.MAX_VALUE);
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public boolean seekToNewSource(long target) {
      return false;
    }

    @Override
    public void setDropBehind(Boolean drop) {}

    @Override
    public void setReadahead(Long bytes) {}

    @Override
    public void unbuffer() {}

    @Override
    public void close() {
      closed = true;
    }
  }
}
