package splitcheck;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.Serialization;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** A split's serialized form, which is all that a task gets of it, and the bytes that it covers. */
final class Splits {
  private static final long[] UNKNOWN = {};

  private Splits() {}

  /** Writes a split as JobSplitWriter does. Only the new API asks for a serializer. */
  static void serialize(Api api, Object split, JobConf conf, DataOutputStream out)
      throws Exception {
    if (api == Api.MAPRED) {
      ((Writable) split).write(out);
    } else {
      Serializer<Object> serializer =
          serialization(split.getClass(), conf).getSerializer(any(split.getClass()));
      serializer.open(out);
      serializer.serialize(split);
    }
    for (String host : Api.given(api.locations(split), "getLocations")) {
      Api.given(host, "getLocations");
    }
    api.length(split);
  }

  static Object deserialize(Class<?> type, JobConf conf, DataInputStream in) throws IOException {
    Deserializer<Object> deserializer = serialization(type, conf).getDeserializer(any(type));
    deserializer.open(in);
    return deserializer.deserialize(null);
  }

  private static Serialization<Object> serialization(Class<?> type, JobConf conf) {
    Serialization<Object> serialization =
        new SerializationFactory(conf).getSerialization(any(type));
    if (serialization == null) {
      // It is the exception of a real job, with a message.
      throw new Faults.OfReader(
          new NullPointerException(type.getName() + " is not Writable, so no task can be sent it"));
    }
    return serialization;
  }

  @SuppressWarnings("unchecked")
  private static Class<Object> any(Class<?> type) {
    return (Class<Object>) type;
  }

  /** File, start and end for each extent, or none unless all are known. */
  static long[] extents(Object split, Map<String, Integer> files) {
    try {
      if (split instanceof FileSplit) {
        FileSplit one = (FileSplit) split;
        return extents(
            new Path[] {one.getPath()},
            new long[] {one.getStart()},
            new long[] {one.getLength()},
            files);
      }
      if (split instanceof org.apache.hadoop.mapred.FileSplit) {
        org.apache.hadoop.mapred.FileSplit one = (org.apache.hadoop.mapred.FileSplit) split;
        return extents(
            new Path[] {one.getPath()},
            new long[] {one.getStart()},
            new long[] {one.getLength()},
            files);
      }
      if (split instanceof CombineFileSplit) {
        CombineFileSplit several = (CombineFileSplit) split;
        return extents(several.getPaths(), several.getStartOffsets(), several.getLengths(), files);
      }
    } catch (RuntimeException unusedFields) {
      // A subclass need not fill in what it inherits.
    }
    return UNKNOWN;
  }

  private static long[] extents(
      Path[] paths, long[] starts, long[] lengths, Map<String, Integer> files) {
    long[] extents = new long[3 * paths.length];
    for (int i = 0; i < paths.length; i++) {
      Integer file = files.get(paths[i].toUri().getPath());
      long end = starts[i] + lengths[i];
      if (file == null || starts[i] < 0 || end < starts[i]) {
        return UNKNOWN;
      }
      extents[3 * i] = file;
      extents[3 * i + 1] = starts[i];
      extents[3 * i + 2] = end;
    }
    return extents;
  }
}
