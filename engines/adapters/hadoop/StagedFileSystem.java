package splitcheck;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local file system without checksums, serving the open input's files as a {@link StagedFile}.
 * The files are on disk too, for readers that go round Hadoop.
 */
public final class StagedFileSystem extends LocalFileSystem {
  private static volatile Map<String, StagedFile> staged = new HashMap<>();

  public StagedFileSystem() {
    super(new Raw());
    setWriteChecksum(false);
  }

  static void stage(Input input) throws IOException {
    for (StagedFile former : staged.values()) {
      former.close();
    }
    Map<String, StagedFile> files = new HashMap<>();
    for (Input.File file : input.files) {
      files.put(new File(file.path).toURI().getPath(), new StagedFile(file, input.shortReads));
    }
    staged = files;
  }

  /** A path that knows its file system. Looking that up walks the stack for the current user. */
  static Path pathOf(File file, Configuration defaults) throws IOException {
    FileSystem staging = FileSystem.get(file.toURI(), defaults);
    return new Path(file.toURI()) {
      private static final long serialVersionUID = 1;

      @Override
      public FileSystem getFileSystem(Configuration conf) {
        return staging;
      }
    };
  }

  private static StagedFile find(Path path) {
    return staged.get(path.toUri().getPath());
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return getRaw().open(path, bufferSize);
  }

  /** The temporary folder's name may hold glob characters. */
  @Override
  public FileStatus[] globStatus(Path pattern, PathFilter filter) throws IOException {
    if (find(pattern) == null) {
      return super.globStatus(pattern, filter);
    }
    return filter.accept(pattern) ? new FileStatus[] {getFileStatus(pattern)} : new FileStatus[0];
  }

  private static final class Raw extends RawLocalFileSystem {
    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
      StagedFile file = find(path);
      if (file != null && Gcs.IN_USE) {
        return Gcs.open(path, file.length, bufferSize);
      }
      return file == null ? super.open(path, bufferSize) : new HdfsStream(file.open());
    }

    /** Hadoop's own status starts a process to learn the permissions. */
    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      StagedFile file = find(path);
      return file == null
          ? super.getFileStatus(path)
          : Blocks.status(makeQualified(path), file.length);
    }

    @Override
    @SuppressWarnings("deprecation") // The form that takes a path calls this one.
    public long getDefaultBlockSize() {
      return Blocks.size();
    }

    @Override
    public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length)
        throws IOException {
      return file == null || find(file.getPath()) == null
          ? super.getFileBlockLocations(file, start, length)
          : Blocks.locations(file.getLen(), start, length);
    }

    /** Hadoop's own starts a process, and a job sets a dozen permissions. */
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      String symbols =
          permission.getUserAction().SYMBOL
              + permission.getGroupAction().SYMBOL
              + permission.getOtherAction().SYMBOL;
      try {
        Files.setPosixFilePermissions(
            pathToFile(path).toPath(), PosixFilePermissions.fromString(symbols));
      } catch (UnsupportedOperationException notPosix) {
        super.setPermission(path, permission);
      }
    }
  }
}
