package splitcheck;

import java.lang.reflect.Modifier;

/** Finds the classes that a user names, and says what to do when one cannot be used. */
final class Classes {
  static final String CLASH_REMEDY =
      "as in a job, Hadoop's jars come before yours unless you pass"
          + " -D mapreduce.job.user.classpath.first=true";

  private Classes() {}

  static Class<?> inputFormat(String name) {
    return usable(
        name,
        "InputFormat",
        org.apache.hadoop.mapred.InputFormat.class,
        org.apache.hadoop.mapreduce.InputFormat.class);
  }

  static Class<?> outputFormat(String name) {
    return usable(
        name,
        "OutputFormat",
        org.apache.hadoop.mapred.OutputFormat.class,
        org.apache.hadoop.mapreduce.OutputFormat.class);
  }

  /** Whether the class ships with Hadoop's own MapReduce library. */
  static boolean isStock(Class<?> type) {
    return type.getName().startsWith("org.apache.hadoop.")
        && type.getProtectionDomain()
            .equals(org.apache.hadoop.mapreduce.InputFormat.class.getProtectionDomain());
  }

  /** The nearest stock class that a user's class extends and that can run alone, or null. */
  static Class<?> stockParent(Class<?> format) {
    Class<?> parent = format;
    while (parent != null && !isStock(parent)) {
      parent = parent.getSuperclass();
    }
    boolean runs = parent != null && !Modifier.isAbstract(parent.getModifiers());
    return runs && parent != format ? parent : null;
  }

  private static Class<?> usable(String name, String kind, Class<?> mapred, Class<?> mapreduce) {
    try {
      Class<?> type = load(name);
      if (!mapred.isAssignableFrom(type) && !mapreduce.isAssignableFrom(type)) {
        throw refusal("%s is not an %s of either API; name a class that is", name, kind);
      }
      if (Modifier.isAbstract(type.getModifiers())) {
        throw refusal("%s is abstract; name a class that extends it", name);
      }
      type.getDeclaredConstructor();
      return type;
    } catch (ClassNotFoundException absent) {
      throw refusal(
          "class %s is not found; give its full name, and its jar or folder with --classpath or"
              + " --packages",
          name);
    } catch (NoSuchMethodException absent) {
      throw refusal(
          "%s has no constructor without arguments; add one, or make a nested class static", name);
    } catch (UnsupportedClassVersionError tooNew) {
      throw refusal("%s is built for a later Java than yours; set JAVA_HOME to a newer JDK", name);
    } catch (LinkageError broken) {
      throw refusal("%s cannot be loaded: %s", name, Faults.ofSetup(broken, CLASH_REMEDY));
    }
  }

  /** Takes a nested class as {@code a.Outer.Inner} too. */
  private static Class<?> load(String name) throws ClassNotFoundException {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException absent) {
      int dot = name.lastIndexOf('.');
      if (dot < 0) {
        throw absent;
      }
      return load(name.substring(0, dot) + '$' + name.substring(dot + 1));
    }
  }

  private static SetupError refusal(String sentence, Object... arguments) {
    return new SetupError(String.format(sentence, arguments));
  }
}
