package splitcheck;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;

/** Has the readers' JVMs be the test's own, with the same modules open. */
final class Jdk {
  private Jdk() {}

  static void export(Map<String, String> environment) {
    Path home = home();
    environment.put("JAVA_HOME", home.toString());
    environment.merge(
        "PATH", home.resolve("bin").toString(), (rest, bin) -> bin + File.pathSeparator + rest);
    for (String flag : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      if (flag.matches("--add-(opens|exports|modules)=\\S+")) {
        environment.merge("JAVA_TOOL_OPTIONS", flag, (others, next) -> others + " " + next);
      }
    }
  }

  /** Java 8 gives the runtime's folder inside the JDK. */
  private static Path home() {
    Path home = Paths.get(System.getProperty("java.home"));
    boolean isInsideJdk = home.endsWith("jre") && Files.exists(home.resolveSibling("bin/javac"));
    return isInsideJdk ? home.getParent() : home;
  }
}
