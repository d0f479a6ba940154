package splitcheck;

/** What one run of the binary said, in a test's terms. */
final class Outcome {
  static final String ACCEPT_PROPERTY = "splitcheck.accept";

  final String output;
  private final String errors;
  private final int status;

  Outcome(int status, String output, String errors) {
    this.status = status;
    this.output = output;
    this.errors = errors;
  }

  boolean hasFindings() {
    return status == 1 && !output.isEmpty();
  }

  /** The output without its commands: they need a binary on PATH, and hold the whole class path. */
  String findings() {
    return output
        .replaceAll("(?m)^  (replay|export|accept) +splitcheck .*\n", "")
        .replaceAll("(?m)^  note +To replay it.*\n( {10}.*\n)*", "")
        .replace("`splitcheck accept`", "-D" + ACCEPT_PROPERTY + "=true");
  }

  void assertPassed() {
    if (hasFindings()) {
      throw new AssertionError(
          findings()
              + "To accept this, run the test with -D"
              + ACCEPT_PROPERTY
              + "=true and commit the .snap files.");
    } else if (status != 0) {
      throw new IllegalStateException(
          "splitcheck could not make the check (exit " + status + "):\n" + findings() + errors);
    }
  }
}
