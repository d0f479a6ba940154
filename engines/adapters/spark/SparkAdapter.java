package splitcheck;

import java.io.IOException;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.sql.SparkSession;

/**
 * Spark's file sources. Ranges go straight to a source's reader, and real jobs confirm what that
 * finds. A reader's name is the source's, which may go on to name one of {@link SparkFilters}.
 */
public final class SparkAdapter {
  private static final String CLASH_REMEDY =
      "Spark's jars come before yours, so build against its versions or shade your own";

  private SparkAdapter() {}

  public static void main(String[] arguments) throws IOException {
    Adapter adapter = new Adapter().onClash(CLASH_REMEDY);
    SparkSession spark = session();
    adapter.run(declare(), input -> new SparkInput(spark, input, adapter.replies));
  }

  private static Declaration declare() {
    Declaration dialect =
        new Declaration()
            .with("terminators", "any")
            .with("strips-bom", true)
            .with("offset-keys", false)
            .with("projection", "whole")
            .with("empty-files", false);
    // It passes over hidden files by design, and cannot be told to skip a preamble or a footer.
    Declaration lines =
        new Declaration().withList("lacks", "preamble", "footer", "hidden-files", "bgz-suffix");
    // Partitions hold their files longest first.
    Declaration files =
        new Declaration()
            .withList("formats", "whole-file")
            .withList("corpora", "whole-file")
            .with("dialect", dialect)
            .with("unordered", true);
    // A query costs a tenth of a second. Filters go by whole files, so tiny sizes add nothing to
    // what
    // the reader without one is given.
    Declaration filter =
        files
            .with("reads", "jobs")
            .with("pace", "process")
            .with("scope", "generated")
            .with("min-split-size", 64);
    Declaration readers =
        new Declaration()
            .with(
                "text",
                lines
                    .withList("formats", "lines")
                    .withList("corpora", "text", "delimited", "gzip", "bzip2", "bgzf")
                    .with("dialect", dialect))
            .with("csv", lines.withList("formats", "csv").withList("corpora", "csv"))
            .with("json", lines.withList("formats", "jsonl").withList("corpora", "jsonl"))
            .with(
                "parquet",
                new Declaration().withList("formats", "parquet").withList("corpora", "parquet"))
            .with("binaryFile", files)
            .with("binaryFile length", filter)
            .with("binaryFile modificationTime", filter)
            .with("binaryFile maxLength", filter);
    Declaration names = new Declaration();
    for (String[] pair : SparkInput.RENAMED) {
      names = names.with(pair[0], pair[1]);
    }
    return new Declaration()
        .with("option-names", names)
        .with("reads", "splits")
        .with("confirms-by-jobs", true)
        .with("pace", "engine")
        .with("size-setting", SparkInput.SPLIT_SIZE)
        .withList("unsplittable", "gzip", "quoted-newlines")
        .with("readers", readers);
  }

  private static SparkSession session() {
    Configurator.setRootLevel(Level.OFF);
    if (Gcs.IN_USE) {
      System.setProperty("spark.hadoop.fs.file.impl", GcsFileSystem.class.getName());
    }
    return SparkSession.builder()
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
}
