package splitcheck;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Lists an input's files on disk, and reads them through {@link Gcs}. */
public final class GcsFileSystem extends LocalFileSystem {
  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return Gcs.open(path, getFileStatus(path).getLen(), bufferSize);
  }
}
