package splitcheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.attribute.FileTime;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructType;
import scala.Function1;

/** One of Spark's sources on one input. */
final class SparkInput implements OpenInput {
  static final String SPLIT_SIZE = "spark.sql.files.maxPartitionBytes";

  /** An input's options under the names that Spark has for them. The rest keep theirs. */
  static final String[][] RENAMED = {
    {"textinputformat.record.delimiter", "lineSep"},
    {"csv.header", "header"},
    {"csv.comment", "comment"},
    {"csv.multiline", "multiLine"}
  };

  private final SparkSession spark;
  private final Input input;
  private final Replies replies;
  private final String source;
  private final Dataset<Row> rows;
  private final Function1<Object, Object> toRow;
  private SparkScan scan;

  SparkInput(SparkSession spark, Input input, Replies replies) throws IOException {
    this.spark = spark;
    this.input = input;
    this.replies = replies;
    source = input.reader.split(" ")[0];
    spark.conf().unset(SPLIT_SIZE);
    // At the stock cost of 4 MiB a file, small files would never share a partition.
    spark.conf().set("spark.sql.files.openCostInBytes", source.equals("binaryFile") ? 0 : 4 << 20);
    for (Map.Entry<String, String> option : input.options.entrySet()) {
      if (option.getKey().startsWith("spark.")) {
        configure(option.getKey(), option.getValue());
      }
    }
    if (input.reader.endsWith("modificationTime")) {
      spreadTimes();
    }
    String folder = new Path(input.files.get(0).path).getParent().toString();
    rows =
        spark.read().format(source).options(options()).option("__globPaths__", false).load(folder);
    toRow = CatalystTypeConverters.createToScalaConverter(rows.schema());
  }

  @Override
  public void readRange(int file, long start, long end) {
    scan().read(input.files.get(file), start, end).forEachRemaining(this::send);
  }

  @Override
  public void sendSplits(long size) {
    spark.conf().set(SPLIT_SIZE, size);
    scan().partitions().forEach(this::send);
  }

  @Override
  public void runJob(long size) {
    spark.conf().set(SPLIT_SIZE, size);
    SparkFilters.run(input.reader.substring(source.length()).trim(), rows, this::run);
  }

  private Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>(input.options);
    for (String[] names : RENAMED) {
      if (options.containsKey(names[0])) {
        options.put(names[1], options.remove(names[0]));
      }
    }
    // Spark looks for lines in the undecoded bytes, unless it is given a separator to encode.
    if (!options.getOrDefault("encoding", "UTF-8").equalsIgnoreCase("UTF-8")) {
      options.putIfAbsent("lineSep", "\n");
    }
    return options;
  }

  /** Files that were written together would give the filter on time nothing to tell apart. */
  private void spreadTimes() throws IOException {
    long millis = 1_000_000_000_000L;
    for (Input.File file : input.files) {
      // A link leads to a file of the user's, which is never changed.
      if (!Files.isSymbolicLink(Paths.get(file.path))) {
        Files.setLastModifiedTime(Paths.get(file.path), FileTime.fromMillis(millis));
      }
      millis += 1000;
    }
  }

  private void configure(String key, String value) {
    try {
      spark.conf().set(key, value);
    } catch (Exception refused) {
      throw new SetupError("Spark refuses -D " + key + ": " + refused.getMessage());
    }
  }

  private SparkScan scan() {
    if (scan == null) {
      scan = new SparkScan(rows);
    }
    return scan;
  }

  private void run(Dataset<Row> query) {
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
    replies.split(new byte[0], 0, extents);
  }

  private int indexOf(String name) {
    int index = 0;
    while (!input.files.get(index).path.endsWith("/" + name)) {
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
      replies.record(name, name.length, content, content.length);
      return;
    }
    byte[] value =
        source.equals("text")
            ? row.getUTF8String(0).getBytes()
            : ((Row) toRow.apply(row)).json().getBytes(UTF_8);
    replies.record(value, value.length);
  }
}
