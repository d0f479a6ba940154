package splitcheck;

import java.io.File;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Asserts, from any test framework, that a reader returns each record exactly once however its
 * input is cut.
 *
 * <pre>SplitCheck.inputFormat(MyFormat.class).corpus("text").assertExactlyOnce();</pre>
 *
 * <p>Each setting makes a new check, so tests can share one. The reader runs in other JVMs, on the
 * test's class path and JDK.
 */
public final class SplitCheck {
  private final Class<?> type;
  private final List<String> arguments;
  private final Path snapshots;

  private SplitCheck(Class<?> type, List<String> arguments, Path snapshots) {
    this.type = type;
    this.arguments = arguments;
    this.snapshots = snapshots;
  }

  /** Checks an InputFormat of either API, in the Hadoop that is on the test's class path. */
  public static SplitCheck inputFormat(Class<?> format) {
    return of(format, "hadoop")
        .flag("--input-format", format.getName())
        .flag("--classpath", ClassPath.of(format));
  }

  /** Checks a reader of ranges. Each read has a new instance. */
  public static SplitCheck reader(Class<? extends RangeReader> reader) {
    return of(reader, "adapter:" + ReaderMain.command(reader));
  }

  private static SplitCheck of(Class<?> type, String subject) {
    if (Modifier.isAbstract(type.getModifiers())
        || Arrays.stream(type.getDeclaredConstructors())
            .noneMatch(constructor -> constructor.getParameterCount() == 0)
        || type.isSynthetic()) {
      throw new IllegalArgumentException(
          type.getName()
              + " cannot be made in another JVM; give a concrete class, top-level or static, that"
              + " has a constructor with no parameters");
    }
    Path snapshots = Paths.get("splitcheck-snapshots", type.getName().replace('$', '.'));
    return new SplitCheck(type, Arrays.asList("check", "--quiet", subject), snapshots);
  }

  /** Adds generated input, as {@code NAME[/CASE][@SEED]}. */
  public SplitCheck corpus(String name) {
    return flag("--corpus", name);
  }

  /** Adds a file of your own, or a folder of them. */
  public SplitCheck file(String path) {
    return flag("--file", path);
  }

  /** Adds a file of your own, or a folder of them. */
  public SplitCheck file(Path path) {
    return file(path.toString());
  }

  /** Adds a file of your own, or a folder of them. */
  public SplitCheck file(File path) {
    return file(path.toString());
  }

  /** Adds, as input to an InputFormat, what this OutputFormat writes from seeded records. */
  public SplitCheck outputFormat(Class<?> format) {
    return flag("--output-format", format.getName());
  }

  /** Sets a key of an InputFormat's configuration, or of a RangeReader's options. */
  public SplitCheck set(String key, String value) {
    return flag("-D", key + "=" + value);
  }

  /** Says what the reader can do, as in {@code declare("lacks", "[bom]")}. */
  public SplitCheck declare(String key, String value) {
    return flag("--declare", key + "=" + value);
  }

  /** Generates the cases at each seed from {@code first} up to, but not including, {@code end}. */
  public SplitCheck seeds(long first, long end) {
    return flag("--seeds", first + ".." + end);
  }

  /** Also writes the results to this .json, .xml, .md or .html file. */
  public SplitCheck report(String path) {
    return flag("--report", path);
  }

  /** Keeps accepted findings in this folder, and not in {@code splitcheck-snapshots/CLASS}. */
  public SplitCheck snapshots(String folder) {
    return snapshots(Paths.get(folder));
  }

  /** Keeps accepted findings in this folder, and not in {@code splitcheck-snapshots/CLASS}. */
  public SplitCheck snapshots(Path folder) {
    return new SplitCheck(type, arguments, folder);
  }

  /** Adds any other flags of {@code splitcheck check}, one word each. */
  public SplitCheck arguments(String... words) {
    List<String> longer = new ArrayList<>(arguments);
    Collections.addAll(longer, words);
    return new SplitCheck(type, longer, snapshots);
  }

  private SplitCheck flag(String name, String value) {
    return arguments(name + "=" + value);
  }

  /**
   * Runs the check. With {@code -Dsplitcheck.accept=true}, its findings become known ones.
   *
   * @throws AssertionError with the findings, if any is new, changed or fixed
   * @throws IllegalStateException if the check could not be made, or proved nothing
   */
  public void assertExactlyOnce() {
    String folder = "--snapshots=" + snapshots;
    List<String> check = arguments(folder).arguments;
    Outcome outcome = Launcher.run(type, check);
    if (outcome.hasFindings() && isAccepting()) {
      Outcome accepted = Launcher.run(type, Arrays.asList("accept", folder));
      accepted.assertPassed();
      System.out.print(outcome.findings() + "\n" + accepted.output);
      outcome = Launcher.run(type, check);
    }
    outcome.assertPassed();
    System.out.print(outcome.output);
  }

  private static boolean isAccepting() {
    String value = System.getProperty(Outcome.ACCEPT_PROPERTY, "false");
    return value.isEmpty() || Boolean.parseBoolean(value);
  }
}
