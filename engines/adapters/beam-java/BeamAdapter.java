package splitcheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.reflect.Constructor;
import org.apache.beam.sdk.io.BoundedSource.BoundedReader;
import org.apache.beam.sdk.io.FileBasedSource;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** The source behind Beam's TextIO, read and split while running as a runner does it. */
public final class BeamAdapter implements OpenInput {
  private static final String DELIMITER = "textinputformat.record.delimiter";

  private final Input input;
  private final Replies out;
  private final PipelineOptions pipeline;
  private final Constructor<?> constructor;
  private final byte[] delimiter;
  private final int headerLines;

  private BeamAdapter(
      Input input, Replies out, PipelineOptions pipeline, Constructor<?> constructor) {
    this.input = input;
    this.out = out;
    this.pipeline = pipeline;
    this.constructor = constructor;
    delimiter =
        input.options.containsKey(DELIMITER) ? input.options.get(DELIMITER).getBytes(UTF_8) : null;
    if (delimiter != null) {
      // Users reach the source through TextIO, which refuses some delimiters.
      TextIO.read().withDelimiter(delimiter);
    }
    headerLines =
        Integer.parseInt(input.options.getOrDefault("csv.skip", "0"))
            + (Boolean.parseBoolean(input.options.get("csv.header")) ? 1 : 0);
  }

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    Adapter adapter = new Adapter();
    PipelineOptions pipeline = PipelineOptionsFactory.create();
    Constructor<?> constructor = rangeConstructor();
    adapter.run(
        declare(skipsHeaders(constructor)),
        input -> new BeamAdapter(input, adapter.replies, pipeline, constructor));
  }

  /** Older releases hide it, and take no count of header lines. */
  private static Constructor<?> rangeConstructor() throws ReflectiveOperationException {
    Class<?> source = Class.forName("org.apache.beam.sdk.io.TextSource");
    Constructor<?> found;
    try {
      found =
          source.getDeclaredConstructor(
              Metadata.class, long.class, long.class, byte[].class, int.class);
    } catch (NoSuchMethodException older) {
      found = source.getDeclaredConstructor(Metadata.class, long.class, long.class, byte[].class);
    }
    found.setAccessible(true);
    return found;
  }

  private static boolean skipsHeaders(Constructor<?> constructor) {
    return constructor.getParameterCount() == 5;
  }

  private static Declaration declare(boolean skipsHeaders) {
    Declaration dialect =
        new Declaration()
            .with("terminators", "any")
            .with("strips-bom", true)
            .with("offset-keys", false)
            .with("projection", "whole");
    Declaration text =
        new Declaration()
            .withList("formats", "lines")
            .withList("corpora", "text", "delimited")
            .withList("options", DELIMITER);
    // It returns blank lines, which are no rows of CSV, and a stray CR can make one.
    Declaration headers =
        new Declaration()
            .withList("formats", "csv")
            .withList("corpora", "csv")
            .withList("options", "csv.skip", "csv.header")
            .withList(
                "lacks", "invalid-utf8", "utf-16", "gzip", "bzip2", "empty-records", "lone-cr");
    Declaration readers = new Declaration().with("TextSource", text);
    // It decodes UTF-8, and leaves compressed files to another source.
    return new Declaration()
        .withList("lacks", "invalid-utf8", "utf-16", "gzip", "bzip2")
        .with("dialect", dialect)
        .with("hands-over", true)
        .withList("buffer-sizes", 8192)
        .with("pace", "adapter")
        .with(
            "readers",
            skipsHeaders ? readers.with("TextSource skipHeaderLines", headers) : readers);
  }

  @Override
  public void readRange(int file, long start, long end) throws Exception {
    read(file, start, end, -1, 0);
  }

  @Override
  public void handOver(long start, long end, long after, long at) throws Exception {
    read(0, start, end, after, at);
  }

  private void read(int file, long start, long end, long after, long at) throws Exception {
    try (BoundedReader<?> reader =
        source(input.files.get(file), start, end).createReader(pipeline)) {
      for (long count = 0; ; count++) {
        if (count == after) {
          // Beam rounds the offset down, so the middle of the byte is safe from rounding errors.
          FileBasedSource<?> tail =
              (FileBasedSource<?>) reader.splitAtFraction((at + 0.5 - start) / (end - start));
          if (tail != null) {
            out.handedOver(tail.getStartOffset(), tail.getEndOffset());
          }
        }
        if (!(count == 0 ? reader.start() : reader.advance())) {
          return;
        }
        out.record((String) reader.getCurrent());
      }
    }
  }

  private FileBasedSource<?> source(Input.File file, long start, long end)
      throws ReflectiveOperationException {
    // Matching the path would take it for a glob.
    Metadata metadata =
        Metadata.builder()
            .setResourceId(FileSystems.matchNewResource(file.path, false))
            .setSizeBytes(file.length)
            .setIsReadSeekEfficient(true)
            .build();
    return (FileBasedSource<?>)
        (skipsHeaders(constructor)
            ? constructor.newInstance(metadata, start, end, delimiter, headerLines)
            : constructor.newInstance(metadata, start, end, delimiter));
  }
}
