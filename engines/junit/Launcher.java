package splitcheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the binary for a test, and ends it if the test ends first. */
final class Launcher {
  private Launcher() {}

  static Outcome run(Class<?> reader, List<String> arguments) {
    try (Scratch output = new Scratch();
        Scratch errors = new Scratch();
        Scratch emptyConfig = new Scratch()) {
      List<String> command = new ArrayList<>(arguments);
      command.add(0, Binary.path().toString());
      // A test says all that it checks, whatever splitcheck.toml lies beside it.
      command.add("--config=" + emptyConfig.path);
      ProcessBuilder builder = new ProcessBuilder(command);
      Jdk.export(builder.environment());
      builder.environment().put("CLASSPATH", ClassPath.of(reader));
      builder.environment().put("NO_COLOR", "1");
      // Reading a pipe could not be interrupted by a test's time limit.
      builder.redirectOutput(output.path.toFile()).redirectError(errors.path.toFile());
      return new Outcome(await(start(builder)), output.text(), errors.text());
    } catch (IOException cause) {
      throw new IllegalStateException("splitcheck cannot use its temporary files: " + cause, cause);
    }
  }

  private static Process start(ProcessBuilder builder) {
    try {
      return builder.redirectInput(new File("/dev/null")).start();
    } catch (IOException cause) {
      throw new IllegalStateException(
          cause.getMessage()
              + "; if programs may not run from that folder, name another with -Djava.io.tmpdir,"
              + " or an installed splitcheck with -D"
              + Binary.PROPERTY,
          cause);
    }
  }

  /** SIGTERM has the binary remove its own children and files. */
  private static int await(Process process) {
    Thread onExit = new Thread(process::destroy);
    Runtime.getRuntime().addShutdownHook(onExit);
    try {
      return process.waitFor();
    } catch (InterruptedException cause) {
      process.destroy();
      Thread.currentThread().interrupt();
      throw new IllegalStateException("splitcheck was interrupted", cause);
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(onExit);
      } catch (IllegalStateException alreadyExiting) {
        // The hook is running.
      }
    }
  }

  private static final class Scratch implements AutoCloseable {
    final Path path;

    Scratch() throws IOException {
      path = Files.createTempFile("splitcheck-", null);
    }

    String text() throws IOException {
      return new String(Files.readAllBytes(path), UTF_8);
    }

    @Override
    public void close() throws IOException {
      Files.deleteIfExists(path);
    }
  }
}
