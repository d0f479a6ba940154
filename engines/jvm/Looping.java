package splitcheck;

/** Unwinds out of a reader that would not finish by itself, which is reported as a hang. */
public final class Looping extends Error {
  private static final long serialVersionUID = 1;

  public Looping(String message) {
    super(message);
  }
}
