package splitcheck;

import java.util.Map;

/** Reads the records that one range of a file owns. */
public interface RangeReader {
  /** Passes {@code out} each record that {@code [start, end)} owns, in order. */
  void read(String path, long start, long end, Map<String, String> options, Replies out)
      throws Exception;
}
