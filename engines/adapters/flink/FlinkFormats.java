package splitcheck;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.apache.avro.generic.GenericRecord;
import org.apache.flink.api.common.io.DelimitedInputFormat;
import org.apache.flink.api.common.io.FileInputFormat;
import org.apache.flink.api.common.io.GenericCsvInputFormat;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.fs.Path;
import org.apache.flink.formats.avro.AvroInputFormat;

/**
 * Declares and makes the formats. Those for CSV go by reflection, since releases differ in them.
 */
final class FlinkFormats {
  static final String AVRO = "AvroInputFormat";
  private static final String DELIMITED = "DelimitedInputFormat";
  private static final String CSV = "RowCsvInputFormat";
  private static final String OLD_CSV = "RowCsvInputFormat of flink-java";
  private static final String CSV_CLASS = "org.apache.flink.formats.csv.RowCsvInputFormat";
  private static final String OLD_CSV_CLASS = "org.apache.flink.api.java.io.RowCsvInputFormat";
  private static final String DELIMITER = "textinputformat.record.delimiter";
  private static final int DEFAULT_BUFFER = 1 << 20;
  private static final int SMALL_BUFFER = 1 << 14;

  /** A format reads the path of its split, and never this one. */
  private static final Path UNUSED = new Path("file:///unused");

  private static final class Bytes extends DelimitedInputFormat<byte[]> {
    private static final long serialVersionUID = 1;

    @Override
    public byte[] readRecord(byte[] reuse, byte[] bytes, int offset, int length) {
      return Arrays.copyOfRange(bytes, offset, offset + length);
    }
  }

  private FlinkFormats() {}

  static Declaration declare() {
    Declaration dialect =
        new Declaration()
            .with("terminators", "lf")
            .with("strips-bom", false)
            .with("offset-keys", false)
            .with("projection", "whole");
    Declaration delimited =
        new Declaration()
            .withList("formats", "lines")
            .withList("corpora", "text", "delimited", "gzip")
            .withList("options", DELIMITER)
            .withList("lacks", "bgz-suffix")
            .withList("unsplittable", "gzip", "bzip2")
            .withList("buffer-sizes", DEFAULT_BUFFER)
            .with("dialect", dialect);
    Declaration avro =
        new Declaration()
            .withList("formats", "avro")
            .withList("corpora", "avro")
            .withList("needs-libraries-for", "rare-codec");
    // Both decode UTF-8 and take a blank line for a row that is too short.
    Declaration csv =
        new Declaration()
            .withList("formats", "csv")
            .withList("corpora", "csv")
            .withList("lacks", "invalid-utf8", "gzip", "bzip2")
            .withList("refuses", "empty-records")
            .with("rows", true);
    Declaration readers = new Declaration().with(DELIMITED, delimited).with(AVRO, avro);
    if (has(CSV_CLASS)) {
      readers = readers.with(CSV, csv.withList("options", "csv.comment").with("hands-over", false));
    }
    if (has(OLD_CSV_CLASS)) {
      // It escapes a quote with a backslash, not by doubling it.
      Declaration old = csv.withList("lacks", "invalid-utf8", "gzip", "bzip2", "escaped-fields");
      readers = readers.with(OLD_CSV, old.withList("options", "csv.comment", "csv.header"));
    }
    return new Declaration()
        .with("hands-over", true)
        .with("pace", "engine")
        .with("readers", readers);
  }

  private static boolean has(String name) {
    return FlinkFormats.class.getResource("/" + name.replace('.', '/') + ".class") != null;
  }

  /** What makes a new format of the kind that the input names, with the input's options. */
  static Callable<FileInputFormat<?>> of(Input input) throws IOException {
    int buffer = bufferSize(input);
    if (input.reader.equals(AVRO)) {
      return () -> new AvroInputFormat<>(UNUSED, GenericRecord.class);
    } else if (input.reader.equals(DELIMITED)) {
      return () -> {
        Bytes format = new Bytes();
        format.setBufferSize(buffer);
        format.setDelimiter(input.options.getOrDefault(DELIMITER, "\n"));
        return format;
      };
    }
    String comment = input.options.get("csv.comment");
    boolean header = Boolean.parseBoolean(input.options.get("csv.header"));
    TypeInformation<?>[] types = new TypeInformation<?>[columns(input.files.get(0).path, comment)];
    Arrays.fill(types, Types.STRING);
    return input.reader.equals(CSV)
        ? () -> csv(types, comment)
        : () -> oldCsv(types, comment, header, buffer);
  }

  /** Any buffer that holds the whole file reads it alike, and clearing a large one is slow. */
  private static int bufferSize(Input input) {
    boolean fits =
        input.files.stream()
            .allMatch(
                file -> file.length < SMALL_BUFFER / 2 && !file.path.matches(".*\\.(gz|bz2)"));
    return fits ? SMALL_BUFFER : DEFAULT_BUFFER;
  }

  private static FileInputFormat<?> csv(TypeInformation<?>[] types, String comment)
      throws ReflectiveOperationException {
    Object builder =
        Class.forName(CSV_CLASS)
            .getMethod("builder", TypeInformation.class, Path[].class)
            .invoke(null, Types.ROW(types), new Path[] {UNUSED});
    builder
        .getClass()
        .getMethod("setAllowComments", boolean.class)
        .invoke(builder, comment != null);
    return (FileInputFormat<?>) builder.getClass().getMethod("build").invoke(builder);
  }

  private static FileInputFormat<?> oldCsv(
      TypeInformation<?>[] types, String comment, boolean header, int buffer)
      throws ReflectiveOperationException {
    GenericCsvInputFormat<?> format =
        (GenericCsvInputFormat<?>)
            Class.forName(OLD_CSV_CLASS)
                .getConstructor(Path.class, TypeInformation[].class)
                .newInstance(UNUSED, types);
    format.enableQuotedStringParsing('"');
    format.setBufferSize(buffer);
    format.setCommentPrefix(comment);
    format.setSkipFirstLineAsHeader(header);
    return format;
  }

  /** Flink must be told the columns, so they are counted in the first row. */
  private static int columns(String path, String comment) throws IOException {
    try (BufferedReader lines = Files.newBufferedReader(Paths.get(path), ISO_8859_1)) {
      return lines
          .lines()
          .map(line -> line.replaceFirst("^\u00ef\u00bb\u00bf", ""))
          .filter(line -> !line.isEmpty() && (comment == null || !line.startsWith(comment)))
          .map(line -> line.replaceAll("\"[^\"]*\"", "").split(",", -1).length)
          .findFirst()
          .orElse(1);
    }
  }
}
