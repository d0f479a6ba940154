package splitcheck;

import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The blocks of the input's files, as HDFS would report them if its block were the split size. */
final class Blocks {
  /**
   * Hadoop searches a file's locations from the start for each split, which takes minutes for a
   * megabyte of tiny blocks. Past this many, each location covers several blocks.
   */
  private static final int MAX_LOCATIONS = 256;

  private static final BlockLocation ON_THIS_MACHINE =
      new BlockLocation(
          new String[] {"127.0.0.1:9866"},
          new String[] {"localhost"},
          new String[] {"/default-rack/127.0.0.1:9866"},
          0,
          0);

  private static volatile long size = 128 << 20;

  private Blocks() {}

  static void setSize(long bytes) {
    if (size != bytes) {
      size = bytes;
    }
  }

  static long size() {
    SizeWatch.noteUse();
    return size;
  }

  static FileStatus status(Path path, long length) {
    return new Status(path, length);
  }

  /** Those of the blocks that hold some of this range. */
  static BlockLocation[] locations(long fileLength, long start, long length) {
    if (start < 0 || length < 0) {
      throw new IllegalArgumentException("Invalid start or len parameter");
    }
    if (start >= fileLength) {
      return new BlockLocation[0];
    }
    long step = size() * ((fileLength - 1) / size() / MAX_LOCATIONS + 1);
    long last = start + Math.max(0, Math.min(length, fileLength - start) - 1);
    BlockLocation[] locations = new BlockLocation[(int) (last / step - start / step + 1)];
    for (int i = 0; i < locations.length; i++) {
      long offset = (start / step + i) * step;
      locations[i] = new BlockLocation(ON_THIS_MACHINE);
      locations[i].setOffset(offset);
      locations[i].setLength(Math.min(step, fileLength - offset));
    }
    return locations;
  }

  /** Most readers ask for a status only to learn the length, which is no use of the block size. */
  @SuppressWarnings("serial")
  private static final class Status extends FileStatus {
    Status(Path path, long length) {
      super(length, false, 1, size, 0, path);
    }

    @Override
    public long getBlockSize() {
      SizeWatch.noteUse();
      return super.getBlockSize();
    }
  }
}
