package splitcheck;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files that a reader is given, and how it is to read them. */
public final class Input {
  /** One of those files. */
  public static final class File {
    public String path;
    public long length;

    /** Whether it is mostly a hole of gigabytes, and must not be loaded whole. */
    public boolean sparse;
  }

  /** Which of the declared readers is meant. */
  public String reader;

  /** The most bytes that one read of a file may return, or 0. Only if declared injectable. */
  public int shortReads;

  /** The size for the reader's own buffer, or 0. Only if declared injectable. */
  public int buffer;

  public final List<File> files = new ArrayList<>();
  public final Map<String, String> options = new LinkedHashMap<>();
}
