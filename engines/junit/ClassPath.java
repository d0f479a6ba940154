package splitcheck;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Collectors;

/**
 * Finds the class path that a test really has. {@code java.class.path} is not enough: sbt, and
 * Surefire when it does not fork, keep the test's in class loaders of their own.
 */
final class ClassPath {
  private final Set<File> seen = new LinkedHashSet<>();
  private final Set<File> entries = new LinkedHashSet<>();

  private ClassPath() {}

  static String of(Class<?> type) {
    ClassPath path = new ClassPath();
    // The context loader is the test's, which is below the reader's if that comes from a jar.
    path.addLoaders(Thread.currentThread().getContextClassLoader());
    for (Class<?> needed : new Class<?>[] {type, ClassPath.class}) {
      path.addLoaders(needed.getClassLoader());
      CodeSource source = needed.getProtectionDomain().getCodeSource();
      if (source != null && source.getLocation() != null) {
        path.add(source.getLocation());
      }
    }
    return path.entries.stream().map(File::getPath).collect(Collectors.joining(File.pathSeparator));
  }

  /** Children come first, since a parent may hold the build tool's own Scala or Guava. */
  private void addLoaders(ClassLoader first) {
    ClassLoader system = ClassLoader.getSystemClassLoader();
    for (ClassLoader loader = first;
        loader != null && loader != system.getParent();
        loader = loader.getParent()) {
      if (loader instanceof URLClassLoader) {
        for (URL url : ((URLClassLoader) loader).getURLs()) {
          add(url);
        }
      } else if (loader == system) {
        for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator)) {
          add(new File(entry));
        }
      }
    }
  }

  private void add(URL url) {
    if (url.getProtocol().equals("file")) {
      try {
        add(new File(url.toURI()));
      } catch (URISyntaxException | IllegalArgumentException notEscaped) {
        add(new File(url.getPath()));
      }
    }
  }

  private void add(File entry) {
    File file = entry.getAbsoluteFile();
    if (file.exists() && seen.add(file) && !addInPlaceOf(file)) {
      entries.add(file);
    }
  }

  /**
   * Adds what a manifest-only jar stands for, and says whether this is one. Surefire's has a new
   * name in each run, for which the adapter would be compiled again.
   */
  private boolean addInPlaceOf(File file) {
    try (JarFile jar = new JarFile(file, false)) {
      Manifest manifest = jar.getManifest();
      String listed =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      if (listed == null
          || !jar.stream()
              .allMatch(entry -> entry.getName().matches("META-INF/(MANIFEST\\.MF)?"))) {
        return false;
      }
      for (String entry : listed.trim().split("\\s+")) {
        add(resolve(file, entry));
      }
      return true;
    } catch (IOException | URISyntaxException notSuchAJar) {
      return false;
    }
  }

  private static URL resolve(File jar, String entry) throws IOException, URISyntaxException {
    return jar.toURI().resolve(new URI(entry)).toURL();
  }
}
