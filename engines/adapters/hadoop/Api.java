package splitcheck;

import java.io.Closeable;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ReflectionUtils;

/** Hadoop's two APIs, each driven with the calls that JobSubmitter and MapTask make, in order. */
@SuppressWarnings({"unchecked", "try"})
enum Api {
  MAPRED {
    @Override
    List<?> splits(Object format, TaskConf conf) throws Exception {
      return Arrays.asList(
          given(mapred(format).getSplits(conf, conf.getNumMapTasks()), "getSplits"));
    }

    @Override
    long length(Object split) throws Exception {
      return ((org.apache.hadoop.mapred.InputSplit) split).getLength();
    }

    @Override
    String[] locations(Object split) throws Exception {
      return ((org.apache.hadoop.mapred.InputSplit) split).getLocations();
    }

    @Override
    boolean isSplitable(Object format, TaskConf conf, Path path) throws Exception {
      return askIsSplitable(format, FileSystem.class, path.getFileSystem(conf), path);
    }

    @Override
    Object fileSplit(Path path, long start, long length) {
      return new FileSplit(path, start, length, new String[0]);
    }

    @Override
    boolean isPlain(Object split) {
      return split.getClass() == FileSplit.class;
    }

    @Override
    void read(Class<?> type, Sent sent, TaskConf conf, Consumer consumer) throws Exception {
      Object split = sent.receive();
      // No stock class looks at these, and setting them costs a good part of a read.
      if (split instanceof FileSplit && !Classes.isStock(type)) {
        FileSplit range = (FileSplit) split;
        conf.set(MRJobConfig.MAP_INPUT_FILE, range.getPath().toString());
        conf.setLong(MRJobConfig.MAP_INPUT_START, range.getStart());
        conf.setLong("mapreduce.map.input.length", range.getLength());
      }
      TaskReporter reporter = new TaskReporter(split);
      Object format = ReflectionUtils.newInstance(type, conf);
      org.apache.hadoop.mapred.RecordReader<Object, Object> reader =
          given(
              mapred(format).getRecordReader(reporter.getInputSplit(), conf, reporter),
              "getRecordReader");
      // Before Hadoop 3 this reader is not Closeable.
      try (Closeable closer = reader::close) {
        Object key = reader.createKey();
        Object value = reader.createValue();
        boolean found;
        do {
          found = reader.next(key, value);
          reporter.advanced(found, reader.getProgress());
        } while (found && consumer.take(key, value));
      }
    }

    private org.apache.hadoop.mapred.InputFormat<Object, Object> mapred(Object format) {
      return (org.apache.hadoop.mapred.InputFormat<Object, Object>) format;
    }
  },

  MAPREDUCE {
    @Override
    List<?> splits(Object format, TaskConf conf) throws Exception {
      return given(((InputFormat<?, ?>) format).getSplits(conf.job()), "getSplits");
    }

    @Override
    long length(Object split) throws Exception {
      return ((InputSplit) split).getLength();
    }

    @Override
    String[] locations(Object split) throws Exception {
      return ((InputSplit) split).getLocations();
    }

    @Override
    boolean isSplitable(Object format, TaskConf conf, Path path) throws Exception {
      return askIsSplitable(format, JobContext.class, conf.contexts().attempt, path);
    }

    @Override
    Object fileSplit(Path path, long start, long length) {
      return new org.apache.hadoop.mapreduce.lib.input.FileSplit(
          path, start, length, new String[0]);
    }

    @Override
    boolean isPlain(Object split) {
      return split.getClass() == org.apache.hadoop.mapreduce.lib.input.FileSplit.class;
    }

    @Override
    void read(Class<?> type, Sent sent, TaskConf conf, Consumer consumer) throws Exception {
      InputFormat<?, ?> format = (InputFormat<?, ?>) ReflectionUtils.newInstance(type, conf);
      InputSplit split = (InputSplit) sent.receive();
      TaskContexts task = conf.contexts();
      task.begin(split);
      task.track(given(format.createRecordReader(split, task.attempt), "createRecordReader"));
      try (Closeable closer = task) {
        task.initialize(split, task.mapper);
        while (task.nextKeyValue()
            && consumer.take(task.getCurrentKey(), task.getCurrentValue())) {}
      }
    }
  };

  /** Takes a record before the reader can reuse its objects, and says whether to go on. */
  interface Consumer {
    boolean take(Object key, Object value) throws Exception;
  }

  /** A split on its way to a task. The two APIs take it in at different points. */
  interface Sent {
    Object receive() throws Exception;
  }

  /** What {@code method} returned. A null fails a real job, so it is not our adapter's fault. */
  static <T> T given(T returned, String method) {
    if (returned == null) {
      throw new Faults.OfReader(new NullPointerException(method + " gave a null"));
    }
    return returned;
  }

  /** The old combining formats extend a class of the new API that they do not implement. */
  static Api of(Class<?> format) {
    return org.apache.hadoop.mapred.InputFormat.class.isAssignableFrom(format) ? MAPRED : MAPREDUCE;
  }

  abstract List<?> splits(Object format, TaskConf conf) throws Exception;

  abstract long length(Object split) throws Exception;

  abstract String[] locations(Object split) throws Exception;

  abstract boolean isSplitable(Object format, TaskConf conf, Path path) throws Exception;

  /** The method is protected, and a class that has none has not said that it leaves files whole. */
  private static boolean askIsSplitable(Object format, Class<?> type, Object context, Path path)
      throws ReflectiveOperationException {
    for (Class<?> owner = format.getClass(); owner != null; owner = owner.getSuperclass()) {
      try {
        Method method = owner.getDeclaredMethod("isSplitable", type, Path.class);
        method.setAccessible(true);
        return (Boolean) method.invoke(format, context, path);
      } catch (NoSuchMethodException inherited) {
        // It may be a superclass's.
      }
    }
    return true;
  }

  abstract Object fileSplit(Path path, long start, long length);

  /** Whether {@link #fileSplit} can make its like. */
  abstract boolean isPlain(Object split);

  /** One map task, with a new instance of the format. */
  abstract void read(Class<?> type, Sent sent, TaskConf conf, Consumer consumer) throws Exception;
}
