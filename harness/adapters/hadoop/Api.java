package splitcheck;

import java.io.Closeable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Hadoop's two APIs, each driven as a job's client and its map tasks drive it. */
@SuppressWarnings({"unchecked", "try"})
enum Api {
  MAPRED {
    @Override
    List<?> splits(Object format, JobConf conf) throws Exception {
      return Arrays.asList(mapred(format).getSplits(conf, conf.getNumMapTasks()));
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
    void read(Object format, Object split, TaskConf conf, Consumer consumer) throws Exception {
      if (split instanceof FileSplit && !Classes.isStock(format.getClass())) {
        FileSplit range = (FileSplit) split;
        conf.set(MRJobConfig.MAP_INPUT_FILE, range.getPath().toString());
        conf.setLong(MRJobConfig.MAP_INPUT_START, range.getStart());
        conf.setLong("mapreduce.map.input.length", range.getLength());
      }
      TaskReporter reporter = new TaskReporter(split);
      org.apache.hadoop.mapred.RecordReader<Object, Object> reader =
          mapred(format).getRecordReader(reporter.getInputSplit(), conf, reporter);
      // Before Hadoop 3 this reader is not Closeable.
      try (Closeable closer = reader::close) {
        Object key = reader.createKey();
        Object value = reader.createValue();
        while (reader.next(key, value) && consumer.take(key, value)) {}
      }
    }

    private org.apache.hadoop.mapred.InputFormat<Object, Object> mapred(Object format) {
      return (org.apache.hadoop.mapred.InputFormat<Object, Object>) format;
    }
  },

  MAPREDUCE {
    @Override
    List<?> splits(Object format, JobConf conf) throws Exception {
      // Job.getInstance would copy the configuration, and hide what the format stores in it.
      Constructor<Job> job = Job.class.getDeclaredConstructor(JobConf.class);
      job.setAccessible(true);
      return ((InputFormat<?, ?>) format).getSplits(job.newInstance(conf));
    }

    @Override
    boolean isSplitable(Object format, TaskConf conf, Path path) throws Exception {
      return askIsSplitable(format, JobContext.class, conf.contextFor(null), path);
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
    void read(Object format, Object any, TaskConf conf, Consumer consumer) throws Exception {
      InputSplit split = (InputSplit) any;
      TaskAttemptContext context = conf.contextFor(split);
      try (RecordReader<?, ?> reader =
          ((InputFormat<?, ?>) format).createRecordReader(split, context)) {
        reader.initialize(split, context);
        while (reader.nextKeyValue()
            && consumer.take(reader.getCurrentKey(), reader.getCurrentValue())) {}
      }
    }
  };

  /** Takes a record before the reader can reuse its objects, and says whether to go on. */
  interface Consumer {
    boolean take(Object key, Object value) throws Exception;
  }

  /** The old combining formats extend a class of the new API that they do not implement. */
  static Api of(Class<?> format) {
    return org.apache.hadoop.mapred.InputFormat.class.isAssignableFrom(format) ? MAPRED : MAPREDUCE;
  }

  abstract List<?> splits(Object format, JobConf conf) throws Exception;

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

  abstract void read(Object format, Object split, TaskConf conf, Consumer consumer)
      throws Exception;
}
