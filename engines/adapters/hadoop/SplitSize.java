package splitcheck;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.lib.input.CombineFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;

/** Hadoop has no one setting for the split size, so each that a format may go by is set. */
final class SplitSize {
  static final String MAPS = "mapreduce.job.maps";
  private static final String BLOCK_SIZE = "dfs.blocksize";

  /** The keys that {@link #set} sets, and their former names. */
  static final Set<String> KEYS =
      new HashSet<>(
          Arrays.asList(
              FileInputFormat.SPLIT_MINSIZE,
              FileInputFormat.SPLIT_MAXSIZE,
              NLineInputFormat.LINES_PER_MAP,
              MAPS,
              BLOCK_SIZE,
              "dfs.block.size",
              "mapred.min.split.size",
              "mapred.max.split.size",
              "mapred.line.input.format.linespermap",
              "mapred.map.tasks"));

  private SplitSize() {}

  /** The key through which users of the format get a size. */
  static String setting(Class<?> format) {
    if (countsLines(format)) {
      return NLineInputFormat.LINES_PER_MAP;
    }
    // The old API ignores the maximum, and reaches a size through the minimum and enough maps.
    return org.apache.hadoop.mapreduce.InputFormat.class.isAssignableFrom(format)
        ? FileInputFormat.SPLIT_MAXSIZE
        : FileInputFormat.SPLIT_MINSIZE;
  }

  static void set(JobConf conf, Class<?> format, long size, long totalBytes) {
    conf.setLong(FileInputFormat.SPLIT_MINSIZE, size);
    conf.setLong(FileInputFormat.SPLIT_MAXSIZE, size);
    conf.setInt(MAPS, clamped((totalBytes - 1) / size + 1));
    if (countsLines(format)) {
      conf.setInt(NLineInputFormat.LINES_PER_MAP, clamped(size));
    }
    // A count of lines says nothing about bytes.
    conf.setLong(BLOCK_SIZE, countsLines(format) ? Math.max(1, totalBytes) : size);
    Blocks.setSize(blockSize(conf));
  }

  /** The block size that {@link #set} chose. */
  static long blockSize(JobConf conf) {
    return conf.getLongBytes(BLOCK_SIZE, 1);
  }

  /** Subclasses often fix these sizes in their constructors, and then no small file is cut. */
  static void override(Object format, long size) throws ReflectiveOperationException {
    if (format instanceof CombineFileInputFormat) {
      call(format, "setMaxSplitSize", size);
      call(format, "setMinSplitSizeNode", 0);
      call(format, "setMinSplitSizeRack", 0);
    }
  }

  private static void call(Object format, String name, long size)
      throws ReflectiveOperationException {
    Method setter = CombineFileInputFormat.class.getDeclaredMethod(name, long.class);
    setter.setAccessible(true);
    setter.invoke(format, size);
  }

  static boolean countsLines(Class<?> format) {
    return NLineInputFormat.class.isAssignableFrom(format)
        || org.apache.hadoop.mapred.lib.NLineInputFormat.class.isAssignableFrom(format);
  }

  private static int clamped(long count) {
    return (int) Math.max(1, Math.min(count, Integer.MAX_VALUE));
  }
}
