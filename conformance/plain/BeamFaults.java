import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.io.BoundedSource.BoundedReader;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.io.TextSource;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** Shows each fault of docs/results/beam-java.md with nothing but Beam. */
public final class BeamFaults {
  private BeamFaults() {}

  public static void main(String[] arguments) throws IOException {
    String numbers =
        IntStream.range(0, 2000).mapToObj(n -> String.format("%07d\n", n)).collect(joining());
    // The name, the input, the delimiter, the header lines, and the cut.
    show("two header lines, large file", numbers, null, 2, 12000);
    show("two header lines, no last terminator", "h\ni\na", null, 2, 0);
    show("one header line, cut in a long line", "h\naaaaaaaa\nb\n", null, 1, 4);
    show("cut in the byte order mark", "\ufeffa\nb\n", null, 0, 3);
    show("cut in a leading delimiter", "<|>a<|>b", "<|>", 0, 2);
    show("self-overlapping delimiter", "\n\n\n\n3", "\n\n", 0, 3);
  }

  private static void show(String name, String text, String delimiter, int headers, long cut)
      throws IOException {
    byte[] bytes = delimiter == null ? null : delimiter.getBytes(UTF_8);
    if (bytes != null) {
      TextIO.read().withDelimiter(bytes);
    }
    Path path = Files.write(Files.createTempFile("fault", ".txt"), text.getBytes(UTF_8));
    Metadata file = FileSystems.matchSingleFileSpec(path.toString());
    System.out.println(name);
    print("whole", new TextSource(file, 0, file.sizeBytes(), bytes, headers));
    if (cut > 0) {
      print("before " + cut, new TextSource(file, 0, cut, bytes, headers));
      print("from " + cut, new TextSource(file, cut, file.sizeBytes(), bytes, headers));
    }
    Files.delete(path);
  }

  private static void print(String label, TextSource source) throws IOException {
    List<String> records = new ArrayList<>();
    try (BoundedReader<String> reader = source.createReader(PipelineOptionsFactory.create())) {
      for (boolean more = reader.start(); more; more = reader.advance()) {
        records.add('"' + reader.getCurrent().replace("\n", "\\n") + '"');
      }
    }
    String counts =
        records.size() + " records, " + records.stream().distinct().count() + " distinct";
    System.out.println("  " + label + ": " + (records.size() > 9 ? counts : records));
  }
}
