package splitcheck;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells a reader's failures from those of the class path, the JVM's flags and our own adapters.
 * Only the first kind says anything about splits, so the others end the check with a remedy.
 */
final class Faults {
  /** The input option that says that it was generated to need a library that may be absent. */
  static final String MAY_LACK_LIBRARY = "splitcheck.may-lack-library";

  private static final int MAX_CAUSES = 64;
  private static final int MAX_CHARS = 400;
  private static final Pattern JAVAS_OR_OURS = Pattern.compile("(java|jdk|sun|splitcheck)\\.");
  private static final Pattern CLOSED =
      Pattern.compile("module (\\S+) does not \"?(?:opens|exports?) ([\\w.]+)");

  /** A reader that is cut wrongly may take any bytes for a class's name, and that is a finding. */
  private static final Pattern CLASS_NAME =
      Pattern.compile("(?:Class )?((?:[a-z]\\w*\\.)*[A-Z][\\w$.]*)(?: not found)?");

  /** Wraps what our code throws on a reader's behalf, where the engine's own code would. */
  static final class OfReader extends RuntimeException {
    private static final long serialVersionUID = 1;

    OfReader(RuntimeException cause) {
      super(cause);
    }
  }

  private Faults() {}

  /** What was thrown, or a {@link SetupError} in its place if the reader is not to blame. */
  static Throwable screened(Throwable thrown, Input input, String clashRemedy) {
    if (!(thrown instanceof Exception || thrown instanceof LinkageError)) {
      return thrown;
    }
    boolean mayLack = input.options.containsKey(MAY_LACK_LIBRARY);
    String sentence = mayLack ? null : ofSetup(thrown, clashRemedy);
    if (sentence != null) {
      return new SetupError(sentence);
    }
    return isOurs(thrown) ? ours(thrown) : thrown;
  }

  /** The innermost cause, which is what tells one failure from another. */
  static Throwable rootCause(Throwable thrown) {
    List<Throwable> chain = chain(thrown);
    return chain.get(chain.size() - 1);
  }

  /** What is wrong with the class path or the JVM, and what to do about it; or null. */
  static String ofSetup(Throwable thrown, String clashRemedy) {
    List<Throwable> chain = chain(thrown);
    // The innermost cause is the most exact, as when a static initializer meets a closed module.
    for (int i = chain.size() - 1; i >= 0; i--) {
      String sentence = sentence(chain.get(i), clashRemedy);
      if (sentence != null) {
        return sentence;
      }
    }
    return null;
  }

  private static String sentence(Throwable cause, String clashRemedy) {
    String message = String.valueOf(cause.getMessage());
    Matcher closed = CLOSED.matcher(message);
    if (closed.find()) {
      return String.format(
          "Java keeps the reader out of %2$s; add --add-opens=%1$s/%2$s=ALL-UNNAMED to"
              + " JAVA_TOOL_OPTIONS, and to your job's JVM flags",
          closed.group(1), closed.group(2));
    }
    Matcher name = CLASS_NAME.matcher(message.replace('/', '.'));
    boolean isAbsent =
        cause instanceof ClassNotFoundException || cause instanceof NoClassDefFoundError;
    if (isAbsent && message.length() <= MAX_CHARS && name.matches()) {
      return missing(name.group(1));
    } else if (!(cause instanceof LinkageError)) {
      return null;
    } else if (cause instanceof UnsupportedClassVersionError) {
      return "a class is built for a later Java than yours ("
          + message.split(" ")[0].replace('/', '.')
          + "); set JAVA_HOME to a newer JDK";
    } else if (cause instanceof UnsatisfiedLinkError) {
      return "a native library is missing ("
          + brief(cause)
          + "); add -Djava.library.path=FOLDER to JAVA_TOOL_OPTIONS";
    } else if (cause instanceof ExceptionInInitializerError || isAbsent) {
      return "a class cannot be initialized ("
          + brief(rootCause(cause))
          + "); give what it needs with --classpath or --packages";
    }
    return "two versions of a library clash (" + brief(cause) + "); " + clashRemedy;
  }

  private static String missing(String name) {
    return "class " + name + " is not found; give its jar with --classpath or --packages";
  }

  /** Ends the check for a fault in an adapter of ours. */
  static SetupError ours(Throwable thrown) {
    Throwable cause = rootCause(thrown);
    String place = "";
    for (StackTraceElement frame : cause.getStackTrace()) {
      if (place.isEmpty() && frame.getClassName().startsWith("splitcheck.")) {
        place = " at " + frame.getFileName() + ":" + frame.getLineNumber();
      }
    }
    return new SetupError(
        String.format(
            "splitcheck's own adapter failed%s (%s), which says nothing about the reader; report"
                + " this as a bug in splitcheck, with the command",
            place, brief(cause)));
  }

  /** Whether it was thrown while no code of the engine or the reader was running. */
  private static boolean isOurs(Throwable thrown) {
    for (Throwable cause : chain(thrown)) {
      if (cause instanceof OfReader) {
        return false;
      }
    }
    Throwable cause = rootCause(thrown);
    boolean ranOurs = false;
    for (StackTraceElement frame : cause.getStackTrace()) {
      if (!JAVAS_OR_OURS.matcher(frame.getClassName()).lookingAt()) {
        return false;
      }
      ranOurs |= frame.getClassName().startsWith("splitcheck.");
    }
    return ranOurs && cause instanceof Exception;
  }

  private static List<Throwable> chain(Throwable thrown) {
    List<Throwable> chain = new ArrayList<>();
    for (; thrown != null && chain.size() < MAX_CAUSES; thrown = thrown.getCause()) {
      chain.add(thrown);
    }
    return chain;
  }

  private static String brief(Throwable thrown) {
    String line = thrown.toString().split("\n")[0];
    return line.substring(0, Math.min(line.length(), MAX_CHARS));
  }
}
