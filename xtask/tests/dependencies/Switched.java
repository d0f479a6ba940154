import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;

/** Reads lines, with the fault that $FAULT names. So one class is both faulty and fixed. */
public class Switched extends FileInputFormat<LongWritable, Text> {
  private static final String FAULT = String.valueOf(System.getenv("FAULT"));

  @Override
  public RecordReader<LongWritable, Text> createRecordReader(
      InputSplit split, TaskAttemptContext context) throws IOException {
    return new LineRecordReader() {
      private long end;
      private boolean isDone;

      @Override
      public void initialize(InputSplit split, TaskAttemptContext context) throws IOException {
        if (FAULT.equals("needs-contexts")) {
          Mapper.Context.class.cast(context);
        }
        end = ((FileSplit) split).getStart() + ((FileSplit) split).getLength();
        super.initialize(split, context);
      }

      @Override
      public boolean nextKeyValue() throws IOException {
        isDone = !super.nextKeyValue() || FAULT.startsWith("lossy") && getCurrentKey().get() == end;
        return !isDone;
      }

      @Override
      public float getProgress() throws IOException {
        if (isDone && FAULT.equals("progress")) {
          throw new IOException("no progress after the last record");
        }
        return 0;
      }
    };
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) throws IOException {
    if (FAULT.equals("needs-contexts")) {
      Objects.requireNonNull(job.getJobID());
    }
    if (!FAULT.endsWith("per-block")) {
      return super.getSplits(job);
    }
    List<InputSplit> splits = new ArrayList<>();
    for (FileStatus file : listStatus(job)) {
      long size = file.getBlockSize();
      for (long at = 0; at < file.getLen(); at += size) {
        splits.add(new FileSplit(file.getPath(), at, Math.min(size, file.getLen() - at), null));
      }
    }
    return splits;
  }

  /** Needs the file's index. */
  public static class Indexed extends Switched {
    @Override
    public RecordReader<LongWritable, Text> createRecordReader(
        InputSplit split, TaskAttemptContext context) throws IOException {
      Path index = ((FileSplit) split).getPath().suffix(".index");
      index.getFileSystem(context.getConfiguration()).open(index).close();
      return super.createRecordReader(split, context);
    }
  }

  /** Needs two settings and an open module. */
  public static class Demanding extends Switched {
    @Override
    public RecordReader<LongWritable, Text> createRecordReader(
        InputSplit split, TaskAttemptContext context) throws IOException {
      Configuration conf = context.getConfiguration();
      if (!"hunter2".equals(conf.get("acme.password"))
          || !"\"\\u0022 $NAME".equals(conf.get("acme.prefix"))) {
        throw new IOException("a setting is missing");
      }
      try {
        ArrayList.class.getDeclaredField("size").setAccessible(true);
      } catch (NoSuchFieldException absent) {
        throw new IOException(absent);
      }
      return super.createRecordReader(split, context);
    }
  }
}
