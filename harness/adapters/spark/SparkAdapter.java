package splitcheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructType;

/**
 * Spark's file sources. A reader's name is the source's, and for {@code binaryFile} it may go on to
 * name one of {@link SparkFilters}.
 */
public final class SparkAdapter {
  private static final String SPLIT_SIZE = "spark.sql.files.maxPartitionBytes";
  private static final String CLASH_REMEDY =
      "Spark's jars come before yours, so build against its versions or shade your own";

  private final Protocol protocol;
  private final SparkSession spark;
  private Protocol.Input opened;
  private String source;
  private Dataset<Row> rows;
  private SparkScan scan;

  private SparkAdapter(Protocol protocol) {
    this.protocol = protocol;
    Configurator.setRootLevel(Level.OFF);
    if (Gcs.IN_USE) {
      System.setProperty("spark.hadoop.fs.file.impl", GcsFileSystem.class.getName());
    }
    spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            // The class path may hold a cluster's own settings, and nothing here may reach it.
            .config("spark.hadoop.fs.defaultFS", "file:///")
            .config("spark.hadoop.hadoop.security.authentication", "simple")
            .config("spark.sql.warehouse.dir", System.getProperty("java.io.tmpdir") + "/warehouse")
            // Each query would otherwise start with 4 MiB of zeroes.
            .config("spark.broadcast.blockSize", "64k")
            .getOrCreate();
  }

  public static void main(String[] arguments) throws IOException {
    Protocol protocol = new Protocol();
    protocol.serve(
        "{}", Faults.screened(protocol, CLASH_REMEDY, new SparkAdapter(protocol)::answer));
  }

  private void answer(char request) throws Exception {
    // A failure must not leave a request half read.
    long[] fields = new long[request == 'R' ? 3 : 1];
    for (int index = 0; index < fields.length; index++) {
      fields[index] = protocol.number();
    }
    open();
    if (request == 'R') {
      Protocol.InputFile file = opened.files.get((int) fields[0]);
      scan().read(file, fields[1], fields[2]).forEachRemaining(this::send);
      return;
    }
    spark.conf().set(SPLIT_SIZE, fields[0]);
    if (request == 'S') {
      scan().partitions().forEach(this::send);
    } else {
      String filter = opened.reader.substring(source.length()).trim();
      SparkFilters.run(filter, rows, this::runJob);
    }
  }

  private void open() {
    Protocol.Input input = protocol.input();
    if (input == opened) {
      return;
    }
    opened = null;
    scan = null;
    source = input.reader.split(" ")[0];
    spark.conf().unset(SPLIT_SIZE);
    // At the stock cost of 4 MiB a file, small files would never share a partition.
    spark.conf().set("spark.sql.files.openCostInBytes", source.equals("binaryFile") ? 0 : 4 << 20);
    for (Map.Entry<String, String> option : input.options.entrySet()) {
      if (option.getKey().startsWith("spark.")) {
        configure(option.getKey(), option.getValue());
      }
    }
    String folder = new Path(input.files.get(0).path).getParent().toString();
    rows =
        spark
            .read()
            .format(source)
            .options(input.options)
            .option("__globPaths__", false)
            .load(folder);
    opened = input;
  }

  private void configure(String key, String value) {
    try {
      spark.conf().set(key, value);
    } catch (Exception refused) {
      throw new Protocol.SetupError("Spark refuses -D " + key + ": " + refused.getMessage());
    }
  }

  private SparkScan scan() {
    if (scan == null) {
      scan = new SparkScan(rows);
    }
    return scan;
  }

  private void runJob(Dataset<Row> query) {
    // Selecting makes a new query, which is planned at the present split size. Its rows are taken
    // as Spark holds them, since a String would lose bytes that are not UTF-8.
    for (InternalRow row : query.select("*").queryExecution().executedPlan().executeCollect()) {
      send(row);
    }
  }

  private void send(FilePartition partition) {
    long[] extents = new long[3 * partition.files().length];
    int next = 0;
    for (PartitionedFile piece : partition.files()) {
      extents[next++] = indexOf(piece.toPath().getName());
      extents[next++] = piece.start();
      extents[next++] = piece.start() + piece.length();
    }
    protocol.split(new byte[0], 0, extents);
  }

  private int indexOf(String name) {
    int index = 0;
    while (!opened.files.get(index).path.endsWith("/" + name)) {
      index++;
    }
    return index;
  }

  private void send(InternalRow row) {
    StructType schema = rows.schema();
    if (source.equals("binaryFile")) {
      String uri = row.getString(schema.fieldIndex("path"));
      byte[] name = new Path(java.net.URI.create(uri)).getName().getBytes(UTF_8);
      byte[] content = row.getBinary(schema.fieldIndex("content"));
      protocol.record(name, name.length, content, content.length);
      return;
    }
    byte[] value =
        source.equals("text")
            ? row.getUTF8String(0).getBytes()
            : ((Row) CatalystTypeConverters.convertToScala(row, schema)).json().getBytes(UTF_8);
    protocol.record(value, value.length);
  }
}
