package acme;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/** Formats that return each record exactly once, in ways that could be mistaken for faults. */
public final class Sound {
  private Sound() {}

  public static class SkipsHeaderAndFilters extends Lines {
    private long offset;

    @Override
    protected Object key(long lineOffset) {
      offset = lineOffset;
      return super.key(lineOffset);
    }

    @Override
    protected boolean keeps(byte[] line) {
      return offset > 0 && line.length % 3 != 0;
    }
  }

  /** Its reader is right only at the cuts that its splitter makes. */
  public static class AlignedSplits extends Lines {
    @Override
    public List<InputSplit> getSplits(JobContext job) throws IOException {
      List<InputSplit> aligned = new ArrayList<>();
      conf = job.getConfiguration();
      for (InputSplit split : super.getSplits(job)) {
        open(split);
        long first = lineStart(start);
        long last = lineStart(end);
        in.close();
        if (first < last) {
          aligned.add(makeSplit(((FileSplit) split).getPath(), first, last - first, null));
        }
      }
      return aligned;
    }

    private long lineStart(long offset) throws IOException {
      seek(Math.max(0, offset - 1));
      if (offset > 0) {
        line();
      }
      return position;
    }

    @Override
    protected void findFirstLine() throws IOException {
      seek(start);
    }
  }

  public static class OwnSplitType extends Lines {
    protected Span span() {
      return new Span();
    }

    @Override
    public List<InputSplit> getSplits(JobContext job) throws IOException {
      List<InputSplit> spans = new ArrayList<>();
      for (InputSplit split : super.getSplits(job)) {
        FileSplit range = (FileSplit) split;
        Span span = span();
        span.path = range.getPath().toString();
        span.start = range.getStart();
        span.end = range.getStart() + range.getLength();
        spans.add(0, span);
      }
      return spans;
    }

    @Override
    protected void open(InputSplit split) throws IOException {
      Span span = (Span) split;
      super.open(new FileSplit(new Path(span.path), span.start, span.getLength(), null));
    }
  }

  public static class Unsplittable extends Faulty.IgnoresRange {
    @Override
    protected boolean isSplitable(JobContext job, Path file) {
      return false;
    }
  }

  public static class PrintsAndCounts extends Lines {
    static {
      System.out.println("loading");
    }

    @Override
    protected void findFirstLine() throws IOException {
      System.out.println("D");
      new FileOutputStream(FileDescriptor.out).write('V');
      ((MapContext<?, ?, ?, ?>) context).getCounter("acme", "splits").increment(1);
      super.findFirstLine();
    }
  }

  /** It needs what getSplits stored, and would trip over what an earlier task stored. */
  public static class UsesConfiguration extends Lines {
    @Override
    public List<InputSplit> getSplits(JobContext job) throws IOException {
      job.getConfiguration().set("acme.planned", "yes");
      return super.getSplits(job);
    }

    @Override
    protected void findFirstLine() throws IOException {
      if (conf.get("acme.planned") == null || conf.get("acme.opened") != null) {
        throw new IOException("this is not a task's own configuration");
      }
      conf.unset("acme.planned");
      if (start % 64 == 1) {
        Configuration resource = new Configuration(false);
        resource.set("acme.opened", "yes");
        conf.addResource(resource);
      } else {
        conf.set("acme.opened", "yes");
      }
      super.findFirstLine();
    }
  }

  /** Its reader finds the end of a range from the job's split size. */
  public static class ReadsSplitSize extends Lines {
    @Override
    protected void findFirstLine() throws IOException {
      long size = conf.getLong(SPLIT_MAXSIZE, 0);
      end = end - start < size ? Long.MAX_VALUE : end;
      super.findFirstLine();
    }
  }

  /** A MapWritable's serialization depends on the classes that it has ever held. */
  public static class ReusesMap extends Lines {
    private final Tagged value = new Tagged();
    private long count;

    @Override
    protected Object key(long offset) {
      return new LongWritable(count++);
    }

    @Override
    protected Object value(byte[] line) {
      value.tags.clear();
      value.tags.put(new Text(line), line.length % 2 == 0 ? new Tagged() : new Unwritable());
      return value;
    }
  }

  public static class Tagged implements Writable {
    final MapWritable tags = new MapWritable();

    @Override
    public void write(DataOutput out) throws IOException {
      tags.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      tags.readFields(in);
    }
  }

  public static class Unwritable implements Writable {
    byte[] bytes;

    @Override
    public void write(DataOutput out) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void readFields(DataInput in) {
      throw new UnsupportedOperationException();
    }
  }

  /** Neither its keys nor its values can be serialized, and their text holds an address. */
  public static class PlainObjects extends Lines {
    @Override
    protected Object key(long offset) {
      return new Object();
    }

    @Override
    protected Object value(byte[] line) {
      Unwritable value = new Unwritable();
      value.bytes = line;
      return value;
    }
  }

  public static class OpensLocalFile extends Lines {
    private String path;

    @Override
    protected void open(InputSplit split) throws IOException {
      super.open(split);
      path = FileSystem.getLocal(conf).pathToFile(((FileSplit) split).getPath()).getPath();
    }

    @Override
    protected int fill(byte[] bytes) throws IOException {
      try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
        file.seek(position);
        return file.read(bytes);
      }
    }

    @Override
    protected Object key(long offset) {
      return NullWritable.get();
    }
  }

  public static class Combines extends CombineTextInputFormat {
    public Combines() {
      setMaxSplitSize(128 << 20);
    }
  }

  public static class OldApi extends org.apache.hadoop.mapred.TextInputFormat {
    @Override
    public RecordReader<LongWritable, Text> getRecordReader(
        org.apache.hadoop.mapred.InputSplit split, JobConf job, Reporter reporter)
        throws IOException {
      reporter.getCounter("acme", job.get("mapreduce.map.input.file").substring(0, 4)).increment(1);
      return super.getRecordReader(split, job, reporter);
    }
  }

  /** Like a format with a sync marker, it never writes the same bytes twice. */
  public static class WritesAtRandom extends TextOutputFormat<Text, Text> {
    @Override
    public RecordWriter<Text, Text> getRecordWriter(TaskAttemptContext task)
        throws IOException, InterruptedException {
      task.getConfiguration()
          .set("mapreduce.output.textoutputformat.separator", "-" + new Random().nextInt());
      return super.getRecordWriter(task);
    }
  }
}
