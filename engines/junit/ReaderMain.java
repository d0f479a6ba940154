package splitcheck;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;

/** The adapter for the RangeReader that its argument names. */
final class ReaderMain {
  private ReaderMain() {}

  /** Snapshots hold it, so Java and the class path come from the environment. */
  static String command(Class<?> reader) {
    return "java " + ReaderMain.class.getName() + " '" + reader.getName() + "'";
  }

  public static void main(String[] arguments) throws IOException {
    // The class loads only once the adapter has moved standard output out of its way.
    Adapter.serve(
        (path, start, end, options, out) ->
            make(arguments[0]).read(path, start, end, options, out));
  }

  private static RangeReader make(String name) throws ReflectiveOperationException {
    Constructor<? extends RangeReader> constructor =
        Class.forName(name).asSubclass(RangeReader.class).getDeclaredConstructor();
    constructor.setAccessible(true);
    try {
      return constructor.newInstance();
    } catch (InvocationTargetException thrown) {
      throw new SetupError("the constructor of " + name + " failed: " + thrown.getCause());
    }
  }
}
