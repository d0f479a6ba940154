package splitcheck;

import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.task.MapContextImpl;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/**
 * The two contexts that a map task of the new API passes, and the reader behind them. One task
 * after another uses them, since making a context walks the stack for the current user.
 */
final class TaskContexts extends RecordReader<Object, Object> {
  /** For createRecordReader. */
  final TaskAttemptContext attempt;

  /** For initialize. */
  final Mapper<Object, Object, Object, Object>.Context mapper;

  private final TaskReporter reporter = new TaskReporter(null);
  private RecordReader<?, ?> reader;

  TaskContexts(JobConf conf) {
    NullOutputFormat<Object, Object> output = new NullOutputFormat<>();
    attempt = new TaskAttemptContextImpl(conf, TaskReporter.ATTEMPT, reporter);
    mapper =
        new WrappedMapper<Object, Object, Object, Object>()
            .getMapContext(
                new MapContextImpl<Object, Object, Object, Object>(
                    conf,
                    TaskReporter.ATTEMPT,
                    this,
                    output.getRecordWriter(attempt),
                    output.getOutputCommitter(attempt),
                    reporter,
                    null) {
                  @Override
                  public InputSplit getInputSplit() {
                    return (InputSplit) TaskContexts.this.reporter.split();
                  }
                });
  }

  /** Makes them those of a new task. */
  void begin(InputSplit split) {
    reporter.begin(split);
  }

  void track(RecordReader<?, ?> reader) {
    this.reader = reader;
  }

  @Override
  public void initialize(InputSplit split, TaskAttemptContext context)
      throws IOException, InterruptedException {
    reader.initialize(split, context);
  }

  @Override
  public boolean nextKeyValue() throws IOException, InterruptedException {
    boolean found = reader.nextKeyValue();
    reporter.advanced(found, reader.getProgress());
    return found;
  }

  @Override
  public Object getCurrentKey() throws IOException, InterruptedException {
    return reader.getCurrentKey();
  }

  @Override
  public Object getCurrentValue() throws IOException, InterruptedException {
    return reader.getCurrentValue();
  }

  @Override
  public float getProgress() throws IOException, InterruptedException {
    return reader.getProgress();
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
