package splitcheck;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.avro.generic.GenericData;
import org.apache.flink.api.common.io.CheckpointableInputFormat;
import org.apache.flink.api.common.io.FileInputFormat;
import org.apache.flink.core.fs.FileInputSplit;
import org.apache.flink.core.fs.Path;
import org.apache.flink.types.Row;

/** Flink's file input formats, read as a task does it, and restored from checkpoints. */
public final class FlinkAdapter implements OpenInput {
  /** The length of a split that is read to the file's end, as a compressed file's is. */
  private static final long WHOLE_FILE = -1;

  private final Input input;
  private final Replies out;
  private final Callable<FileInputFormat<?>> formats;

  private FlinkAdapter(Input input, Replies out) throws IOException {
    this.input = input;
    this.out = out;
    formats = FlinkFormats.of(input);
  }

  public static void main(String[] arguments) throws IOException {
    Adapter adapter = new Adapter();
    adapter.run(FlinkFormats.declare(), input -> new FlinkAdapter(input, adapter.replies));
  }

  @Override
  public void readRange(int file, long start, long end) throws Exception {
    // Flink makes no such split, and it stands for the tail of a restored read.
    if (start == end) {
      return;
    }
    FileInputFormat<?> format = formats.call();
    try {
      format.open(split(file, start, end));
      send(format, Long.MAX_VALUE);
    } finally {
      format.close();
    }
  }

  /** The tail is read here, by a new reader restored from a checkpoint, so the grant is empty. */
  @Override
  public void handOver(long start, long end, long after, long at) throws Exception {
    if (start == end) {
      return;
    }
    FileInputSplit split = split(0, start, end);
    FileInputFormat<?> first = formats.call();
    FileInputFormat<?> restored = formats.call();
    try {
      first.open(split);
      send(first, after);
      // A task closes a split that has ended, and keeps no state for it.
      if (!first.reachedEnd()) {
        checkpoints(restored).reopen(split, checkpoints(first).getCurrentState());
        out.handedOver(end, end);
        send(restored, Long.MAX_VALUE);
      }
    } finally {
      first.close();
      restored.close();
    }
  }

  @SuppressWarnings("unchecked") // A state goes back only to a format of the class that made it.
  private static CheckpointableInputFormat<FileInputSplit, Serializable> checkpoints(
      FileInputFormat<?> format) {
    return (CheckpointableInputFormat<FileInputSplit, Serializable>) format;
  }

  private FileInputSplit split(int index, long start, long end) {
    Input.File file = input.files.get(index);
    // An Avro file is never compressed as a whole, so its format never gets that length.
    boolean isWhole = start == 0 && end == file.length && !input.reader.equals(FlinkFormats.AVRO);
    return new FileInputSplit(
        0, new Path(new File(file.path).toURI()), start, isWhole ? WHOLE_FILE : end - start, null);
  }

  private void send(FileInputFormat<?> format, long most) throws IOException {
    for (long sent = 0; sent < most && !format.reachedEnd(); ) {
      Object record = format.nextRecord(null);
      if (record instanceof byte[]) {
        out.record((byte[]) record);
      } else if (record instanceof Row) {
        Row row = (Row) record;
        out.row(IntStream.range(0, row.getArity()).mapToObj(row::getField).toArray());
      } else if (record != null) {
        out.record(GenericData.get().toString(record));
      }
      sent += record == null ? 0 : 1;
    }
  }
}
