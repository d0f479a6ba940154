package splitcheck;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Hadoop's log4j, by reflection, since the class path may hold another logger instead. */
final class Logs {
  private static final String RUNNER = "org.apache.hadoop.mapred.LocalJobRunner";
  private static final int WAIT_MILLIS = 2000;

  /** What the runner has warned of, by its message. For a failed job that is the job's id. */
  private static final Map<String, Throwable> warnings = new ConcurrentHashMap<>();

  private static boolean listening;

  private Logs() {}

  /** Unconfigured, log4j formats every debug message and then drops it. */
  static void silence() {
    System.setProperty("log4j.defaultInitOverride", "true");
    try {
      setThreshold("OFF");
    } catch (ReflectiveOperationException anotherLogger) {
      // Its messages go to standard error, where they do no harm.
    }
  }

  /** LocalJobRunner tells nothing but its log why a task failed. */
  static void listenToJobs() {
    if (listening) {
      return;
    }
    listening = true;
    try {
      Class<?> logger = log4j("Logger");
      Class<?> level = log4j("Level");
      Class<?>[] appender = {log4j("Appender")};
      Object runner = logger.getMethod("getLogger", String.class).invoke(null, RUNNER);
      Method setLevel = logger.getMethod("setLevel", level);
      setLevel.invoke(
          logger.getMethod("getRootLogger").invoke(null), level.getField("OFF").get(null));
      setLevel.invoke(runner, level.getField("WARN").get(null));
      InvocationHandler listener = Logs::hear;
      logger
          .getMethod("addAppender", appender)
          .invoke(runner, Proxy.newProxyInstance(logger.getClassLoader(), appender, listener));
      setThreshold("WARN");
    } catch (ReflectiveOperationException anotherLogger) {
      // Jobs still run, and one that fails is said to have given no cause.
    }
  }

  /** The runner marks a job as failed a moment before it logs why. */
  static Throwable causeOfFailure(Object jobId) throws InterruptedException {
    for (int waited = 0; waited < WAIT_MILLIS; waited++) {
      Throwable cause = warnings.remove(jobId.toString());
      if (cause != null) {
        return cause;
      }
      Thread.sleep(1);
    }
    throw new SetupError("it failed, and without log4j 1 it does not say why");
  }

  private static Object hear(Object appender, Method method, Object[] arguments)
      throws ReflectiveOperationException {
    if (method.getName().equals("doAppend")) {
      Object thrown = call(arguments[0], "getThrowableInformation");
      if (thrown != null) {
        String message = String.valueOf(call(arguments[0], "getMessage"));
        warnings.put(message, (Throwable) call(thrown, "getThrowable"));
      }
    }
    return null;
  }

  private static void setThreshold(String level) throws ReflectiveOperationException {
    Object loggers = log4j("LogManager").getMethod("getLoggerRepository").invoke(null);
    loggers.getClass().getMethod("setThreshold", String.class).invoke(loggers, level);
  }

  private static Object call(Object object, String method) throws ReflectiveOperationException {
    return object.getClass().getMethod(method).invoke(object);
  }

  private static Class<?> log4j(String name) throws ClassNotFoundException {
    return Class.forName("org.apache.log4j." + name);
  }
}
