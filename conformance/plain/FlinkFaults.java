import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.flink.api.common.io.DelimitedInputFormat;
import org.apache.flink.api.common.io.FileInputFormat;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.fs.FileInputSplit;
import org.apache.flink.core.fs.Path;
import org.apache.flink.formats.avro.AvroInputFormat;
import org.apache.flink.formats.csv.RowCsvInputFormat;

/** Shows each fault of docs/results/flink.md with nothing but Flink. */
public final class FlinkFaults {
  private static final class Text extends DelimitedInputFormat<String> {
    private static final long serialVersionUID = 1;

    Text(String delimiter) {
      setDelimiter(delimiter);
    }

    @Override
    public String readRecord(String reuse, byte[] bytes, int offset, int length) {
      return new String(bytes, offset, length, UTF_8);
    }
  }

  private FlinkFaults() {}

  public static void main(String[] arguments) throws IOException {
    // The name, the input, the cut and the format.
    show("cut in a delimiter", "a\r\nb\r\nc".getBytes(UTF_8), 2, path -> new Text("\r\n"));
    show(
        "empty Avro block",
        withEmptyBlock(),
        0,
        path -> new AvroInputFormat<>(path, GenericRecord.class));
    show("self-overlapping delimiter", "a\n\n\nb".getBytes(UTF_8), 2, path -> new Text("\n\n"));
    show(
        "later byte order mark",
        "a\n\ufeffb\n".getBytes(UTF_8),
        1,
        path -> RowCsvInputFormat.builder(Types.ROW(Types.STRING), path).build());
  }

  /** Three blocks: the record a, no record, and the record b. */
  private static byte[] withEmptyBlock() throws IOException {
    Schema schema = SchemaBuilder.record("R").fields().requiredString("v").endRecord();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    byte[] sync = "0123456789abcdef".getBytes(UTF_8);
    try (DataFileWriter<GenericRecord> writer =
        new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.create(schema, bytes, sync);
      writer.append(new GenericRecordBuilder(schema).set("v", "a").build());
      writer.flush();
      bytes.write(new byte[] {0, 0});
      bytes.write(sync);
      writer.append(new GenericRecordBuilder(schema).set("v", "b").build());
    }
    return bytes.toByteArray();
  }

  private static void show(
      String name, byte[] bytes, long cut, Function<Path, FileInputFormat<?>> format)
      throws IOException {
    File file = Files.write(Files.createTempFile("fault", ".in"), bytes).toFile();
    Path path = new Path(file.toURI());
    System.out.println(name);
    print("whole", format.apply(path), path, 0, bytes.length);
    if (cut > 0) {
      print("before " + cut, format.apply(path), path, 0, cut);
      print("from " + cut, format.apply(path), path, cut, bytes.length);
    }
    Files.delete(file.toPath());
  }

  private static void print(
      String label, FileInputFormat<?> format, Path path, long start, long end) throws IOException {
    List<String> records = new ArrayList<>();
    format.open(new FileInputSplit(0, path, start, end - start, null));
    while (!format.reachedEnd()) {
      Object record = format.nextRecord(null);
      if (record != null) {
        records.add(record.toString().replace("\n", "\\n").replace("\ufeff", "<BOM>"));
      }
    }
    format.close();
    System.out.println("  " + label + ": " + records);
  }
}
