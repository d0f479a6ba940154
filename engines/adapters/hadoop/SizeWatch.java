package splitcheck;

import java.util.Map;
import java.util.Properties;
import java.util.Set;

/**
 * Sees whether a reader uses the split size. One that does cannot be given hand-made ranges, which
 * belong to no size. This class stands in for a configuration's store of keys, and a copy of the
 * configuration clones it, so copies are watched too.
 */
@SuppressWarnings("serial")
final class SizeWatch extends Properties {
  /** True while nothing is watched, which spares every other read the search for a key. */
  private static volatile boolean used = true;

  interface Read {
    void run() throws Exception;
  }

  private SizeWatch() {}

  static void noteUse() {
    if (!used) {
      used = true;
    }
  }

  static void noteKey(String key) {
    if (!used && SplitSize.KEYS.contains(key)) {
      used = true;
    }
  }

  /** Whether {@code read} asks {@code conf}, a copy of it or the file system for the size. */
  static boolean isUsedBy(Read read, TaskConf conf) {
    conf.moveKeysTo(new SizeWatch());
    used = false;
    try {
      read.run();
    } catch (Throwable thrown) {
      // The read proper will report it.
    }
    boolean wasUsed = used;
    used = true;
    return wasUsed;
  }

  @Override
  public String getProperty(String key) {
    noteKey(key);
    return super.getProperty(key);
  }

  /** Keys that are copied one by one can be watched no further. */
  @Override
  public Set<Map.Entry<Object, Object>> entrySet() {
    noteUse();
    return super.entrySet();
  }
}
