package splitcheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** Writes records through the user's OutputFormat. Their keys are decimal numbers. */
@SuppressWarnings("unchecked")
final class SampleWriter {
  private final Class<?> format;
  private final JobConf conf;
  private final List<byte[][]> records;

  SampleWriter(
      Class<?> format,
      JobConf defaults,
      Map<String, String> options,
      String folder,
      List<byte[][]> records) {
    this.format = format;
    this.records = records;
    conf = TaskReporter.localize(new JobConf(defaults));
    conf.setOutputKeyClass(declaredType(0));
    conf.setOutputValueClass(declaredType(1));
    options.forEach(conf::set);
    FileOutputFormat.setOutputPath(conf, new Path(new File(folder).toURI()));
  }

  void write() throws Exception {
    Object instance = ReflectionUtils.newInstance(format, conf);
    TaskReporter reporter = new TaskReporter(null);
    if (instance instanceof OutputFormat) {
      OutputFormat<Object, Object> output = (OutputFormat<Object, Object>) instance;
      TaskAttemptContext context = new TaskAttemptContextImpl(conf, TaskReporter.ATTEMPT, reporter);
      OutputCommitter committer = output.getOutputCommitter(context);
      committer.setupJob(context);
      committer.setupTask(context);
      RecordWriter<Object, Object> writer = output.getRecordWriter(context);
      writeRecords(writer::write);
      writer.close(context);
      committer.commitTask(context);
      committer.commitJob(context);
    } else {
      FileOutputFormat.setWorkOutputPath(conf, FileOutputFormat.getOutputPath(conf));
      org.apache.hadoop.mapred.RecordWriter<Object, Object> writer =
          ((org.apache.hadoop.mapred.OutputFormat<Object, Object>) instance)
              .getRecordWriter(FileSystem.getLocal(conf), conf, "part-00000", reporter);
      writeRecords(writer::write);
      writer.close(reporter);
    }
  }

  private interface Writer {
    void write(Object key, Object value) throws Exception;
  }

  private void writeRecords(Writer writer) throws Exception {
    Class<?> keyType = conf.getOutputKeyClass();
    Class<?> valueType = conf.getOutputValueClass();
    for (byte[][] record : records) {
      int number = Integer.parseInt(new String(record[0], UTF_8));
      Object key = make(keyType, record[valueType == NullWritable.class ? 1 : 0], number);
      Object value = make(valueType, record[1], number);
      writer.write(key, value);
    }
  }

  /** The key's or the value's class in the format's declaration, or Text if that leaves it open. */
  private Class<?> declaredType(int index) {
    for (Class<?> type = format; type != null; type = type.getSuperclass()) {
      List<Type> parents = new ArrayList<>(Arrays.asList(type.getGenericInterfaces()));
      parents.add(type.getGenericSuperclass());
      for (Type parent : parents) {
        if (parent instanceof ParameterizedType && parent.getTypeName().contains("OutputFormat<")) {
          Type[] arguments = ((ParameterizedType) parent).getActualTypeArguments();
          if (arguments.length == 2 && arguments[index] instanceof Class) {
            Class<?> declared = (Class<?>) arguments[index];
            return declared.isAssignableFrom(Text.class) ? Text.class : declared;
          }
        }
      }
    }
    return Text.class;
  }

  private static Object make(Class<?> type, byte[] bytes, int number) {
    Object[] choices = {
      new Text(bytes),
      new BytesWritable(bytes),
      new LongWritable(number),
      new IntWritable(number),
      NullWritable.get(),
      new String(bytes, UTF_8)
    };
    for (Object choice : choices) {
      if (choice.getClass() == type) {
        return choice;
      }
    }
    throw new SetupError(
        String.format(
            "records of %s cannot be made up, only of %s; give a sample with --file",
            type.getName(),
            Arrays.stream(choices)
                .map(choice -> choice.getClass().getSimpleName())
                .collect(Collectors.joining(", "))));
  }
}
