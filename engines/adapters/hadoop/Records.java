package splitcheck;

import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;

/** Sends a reader's keys and values as records. */
final class Records implements Api.Consumer {
  private final Replies replies;
  private final boolean asStored;
  private final DataOutputBuffer keyBytes = new DataOutputBuffer();
  private final DataOutputBuffer valueBytes = new DataOutputBuffer();
  private AvroEncoder avro;
  private byte[] bytes;
  private int length;

  /** With {@code asStored}, the bytes are those that a SequenceFile or an Avro file holds. */
  Records(Replies replies, boolean asStored) {
    this.replies = replies;
    this.asStored = asStored;
  }

  @Override
  public boolean take(Object key, Object value) throws Exception {
    if (asStored) {
      try {
        sendStored(key, value);
      } catch (Exception thrown) {
        // The reader has done its part: it is we who encode the record again.
        throw Faults.ours(thrown);
      }
    } else if (isNothing(key) || isNothing(value)) {
      // A key with no value is the content, even if it is a number.
      hold(isNothing(value) ? key : value);
      replies.record(bytes, length);
    } else {
      hold(value);
      sendKeyed(key);
    }
    return true;
  }

  /** Leaves the value in {@link #bytes}. Most are Text, which needs no copy. */
  private void hold(Object value) throws Exception {
    if (value instanceof BinaryComparable) {
      bytes = ((BinaryComparable) value).getBytes();
      length = ((BinaryComparable) value).getLength();
    } else {
      Content.write(value, valueBytes.reset());
      bytes = valueBytes.getData();
      length = valueBytes.getLength();
    }
  }

  private void sendKeyed(Object key) throws Exception {
    long position;
    if (key instanceof LongWritable) {
      position = ((LongWritable) key).get();
    } else if (key instanceof IntWritable) {
      position = ((IntWritable) key).get();
    } else if (key instanceof VLongWritable) {
      position = ((VLongWritable) key).get();
    } else if (key instanceof VIntWritable) {
      position = ((VIntWritable) key).get();
    } else if (key instanceof Long || key instanceof Integer) {
      position = ((Number) key).longValue();
    } else {
      Content.write(key, keyBytes.reset());
      replies.record(keyBytes.getData(), keyBytes.getLength(), bytes, length);
      return;
    }
    replies.record(position, bytes, length);
  }

  private void sendStored(Object key, Object value) throws Exception {
    if (key instanceof Writable) {
      ((Writable) key).write(keyBytes.reset());
      ((Writable) value).write(valueBytes.reset());
      replies.record(
          keyBytes.getData(), keyBytes.getLength(), valueBytes.getData(), valueBytes.getLength());
    } else {
      avro = avro == null ? new AvroEncoder(valueBytes) : avro;
      valueBytes.reset();
      avro.write(key.getClass().getMethod("datum").invoke(key));
      replies.record(valueBytes.getData(), valueBytes.getLength());
    }
  }

  private static boolean isNothing(Object object) {
    return object == null || object instanceof NullWritable;
  }
}
