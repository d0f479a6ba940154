package splitcheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Opens an input's files through the Cloud Storage connector, from splitcheck's loopback server.
 *
 * <p>With its default settings the connector asks a metadata server for credentials. So it is kept
 * off the class path, where any Configuration could start it, and it gets only the one made here.
 */
final class Gcs {
  /**
   * The server's port, the bucket, the fadvise mode and the connector's jar; null if not in use.
   */
  private static final String SETUP = System.getenv("SPLITCHECK_GCS");

  static final boolean IN_USE = SETUP != null;

  private static final String PACKAGE = "com.google.cloud.hadoop.";
  private static final long STOCK_MIN_RANGE = 2 << 20;
  private static final Map<Long, FileSystem> connectorsByMinRange = new HashMap<>();
  private static ClassLoader loader;

  private Gcs() {}

  static synchronized FSDataInputStream open(Path file, long length, int buffer)
      throws IOException {
    String[] setup = SETUP.split(" ", 4);
    // At its stock limits the connector would fetch a small object whole, in any mode.
    long minRange = Math.min(Math.max(4, Long.highestOneBit(length) / 32), STOCK_MIN_RANGE);
    byte[] name = (file.getParent().getName() + "/" + file.getName()).getBytes(UTF_8);
    try {
      if (loader == null) {
        loader = new OwnClassesFirst(new File(setup[3]).toURI().toURL());
      }
      FileSystem connector = connectorsByMinRange.get(minRange);
      if (connector == null) {
        Class<?> type = loader.loadClass(PACKAGE + "fs.gcs.GoogleHadoopFileSystem");
        connector = (FileSystem) type.getConstructor().newInstance();
        connector.initialize(
            URI.create("gs://" + setup[1]),
            settings(Integer.parseInt(setup[0]), setup[2], minRange));
        connectorsByMinRange.put(minRange, connector);
      }
      // The name starts with a letter, so no leading zero is lost.
      return connector.open(new Path("/" + new BigInteger(1, name).toString(16)), buffer);
    } catch (ReflectiveOperationException | LinkageError unfit) {
      throw new SetupError(
          "the Cloud Storage connector cannot run here ("
              + Faults.rootCause(unfit)
              + "); use Java 17 or later, and a later Hadoop or Spark");
    }
  }

  private static Configuration settings(int port, String mode, long minRange) {
    Configuration conf = new Configuration(false);
    conf.setClassLoader(loader);
    conf.set("fs.gs.auth.type", "UNAUTHENTICATED");
    conf.set("fs.gs.storage.root.url", "http://127.0.0.1:" + port + "/");
    conf.set("fs.gs.client.type", "HTTP_API_CLIENT");
    conf.set("fs.gs.metrics.sink", "NONE");
    conf.setBoolean("fs.gs.cloud.logging.enable", false);
    conf.set("fs.gs.inputstream.fadvise", mode);
    // The three limits keep their stock proportions.
    conf.setLong("fs.gs.inputstream.min.range.request.size", minRange);
    conf.setLong("fs.gs.inputstream.inplace.seek.limit", 4 * minRange);
    conf.setLong("fs.gs.block.size", 32 * minRange);
    return conf;
  }

  /** A connector on the user's class path may be one that knows other keys for the same things. */
  private static final class OwnClassesFirst extends URLClassLoader {
    OwnClassesFirst(URL jar) {
      super(new URL[] {jar}, Gcs.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      if (!name.startsWith(PACKAGE)) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded == null ? findClass(name) : loaded;
    }
  }
}
