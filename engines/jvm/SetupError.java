package splitcheck;

/** Ends the whole check. Its message tells the user what to do. */
public final class SetupError extends Error {
  private static final long serialVersionUID = 1;

  public SetupError(String message) {
    super(message);
  }
}
