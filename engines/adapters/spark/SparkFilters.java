package splitcheck;

import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RuntimeConfig;

/**
 * Queries on {@code binaryFile} that, if its filters and its limit work, together return each file
 * exactly once. So they need no oracle of their own.
 */
final class SparkFilters {
  private static final String MAX_LENGTH = "spark.sql.sources.binaryFile.maxLength";

  private SparkFilters() {}

  /**
   * Passes {@code job} the queries that {@code name} stands for; if it is empty, just the files.
   */
  static void run(String name, Dataset<Row> files, Consumer<Dataset<Row>> job) {
    boolean limit = name.equals("maxLength");
    List<Row> values =
        name.isEmpty() ? null : files.select(limit ? "length" : name).collectAsList();
    if (values == null || values.isEmpty()) {
      job.accept(files);
      return;
    }
    Object[] sorted = values.stream().map(row -> row.get(0)).sorted().toArray();
    if (limit) {
      atTheLimit((Long) sorted[sorted.length - 1], files, job);
    } else {
      job.accept(
          inThreeParts(files, name, sorted[sorted.length / 3], sorted[sorted.length * 2 / 3]));
    }
  }

  /** Uses each comparison and connective that the source tests before it opens a file. */
  private static Dataset<Row> inThreeParts(
      Dataset<Row> files, String name, Object low, Object high) {
    Column value = files.col(name);
    return files
        .where(value.lt(low).or(value.gt(high)))
        .union(files.where(value.equalTo(low)))
        .union(files.where(value.geq(low).and(value.leq(high)).and(value.notEqual(low))));
  }

  /** A limit that is a byte too low must keep the longest file back, and an exact one must not. */
  private static void atTheLimit(long longest, Dataset<Row> files, Consumer<Dataset<Row>> job) {
    RuntimeConfig settings = files.sparkSession().conf();
    try {
      settings.set(MAX_LENGTH, longest - 1);
      try {
        job.accept(files.where(files.col("length").equalTo(longest)));
      } catch (Exception refusal) {
        if (!String.valueOf(Faults.rootCause(refusal).getMessage()).contains("max length")) {
          throw refusal;
        }
      }
      settings.set(MAX_LENGTH, longest);
      job.accept(files);
    } finally {
      settings.unset(MAX_LENGTH);
    }
  }
}
