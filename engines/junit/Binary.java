package splitcheck;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;

/** Unpacks this platform's binary from the jar, once for each JVM. */
final class Binary {
  static final String PROPERTY = "splitcheck.binary";

  private static Path unpacked;

  private Binary() {}

  static synchronized Path path() throws IOException {
    String given = System.getProperty(PROPERTY, "");
    if (!given.isEmpty()) {
      Path path = Paths.get(given).toAbsolutePath();
      if (!Files.isRegularFile(path) || !Files.isExecutable(path)) {
        throw new IllegalStateException("-D" + PROPERTY + " names no program: " + path);
      }
      return path;
    }
    if (unpacked == null || !Files.exists(unpacked)) {
      unpacked = unpack(platform());
    }
    return unpacked;
  }

  /** The folder is new and only its owner can enter it, so nobody can plant or swap the program. */
  private static Path unpack(String platform) throws IOException {
    try (InputStream bytes =
        Binary.class.getResourceAsStream("/native/" + platform + "/splitcheck")) {
      if (bytes == null) {
        throw new IllegalStateException(
            String.format(
                "this splitcheck jar has no binary for %s; splitcheck runs on Linux and macOS (on"
                    + " Windows, use WSL), where you can build it and name it with -D%s=PATH",
                platform, PROPERTY));
      }
      Path folder =
          Files.createTempDirectory(
                  "splitcheck-",
                  PosixFilePermissions.asFileAttribute(
                      PosixFilePermissions.fromString("rwx------")))
              .toAbsolutePath();
      Path partial = folder.resolve("partial");
      Path program = folder.resolve("splitcheck");
      // They are deleted in the reverse order.
      for (Path path : new Path[] {folder, partial, program}) {
        path.toFile().deleteOnExit();
      }
      Files.copy(bytes, partial);
      Files.setPosixFilePermissions(partial, PosixFilePermissions.fromString("r-x------"));
      return Files.move(partial, program, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** As .ci/jar names it. */
  private static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace(" ", "");
    String processor = System.getProperty("os.arch").toLowerCase(Locale.ROOT);
    return system.replace("macosx", "macos")
        + "-"
        + processor.replace("amd64", "x86_64").replace("arm64", "aarch64");
  }
}
