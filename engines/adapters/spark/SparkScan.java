package splitcheck;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.Partition;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import scala.Function1;

/** The scan of a query's files, planned and read as a task would, but with no job round it. */
final class SparkScan {
  private final FileSourceScanExec plan;
  private final Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> reader;

  @SuppressWarnings("unchecked") // Java sees the result of adding to a Scala map as a raw one.
  SparkScan(Dataset<Row> rows) {
    Object leaf = rows.queryExecution().sparkPlan().collectLeaves().head();
    if (!(leaf instanceof FileSourceScanExec)) {
      throw new SetupError(
          "Spark plans this source as "
              + leaf.getClass().getSimpleName()
              + ", and only its V1 file scans can be checked; keep the source in"
              + " spark.sql.sources.useV1SourceList");
    }
    plan = (FileSourceScanExec) leaf;
    HadoopFsRelation relation = plan.relation();
    Configuration stock =
        relation.sparkSession().sessionState().newHadoopConfWithOptions(relation.options());
    reader =
        relation
            .fileFormat()
            .buildReaderWithPartitionValues(
                relation.sparkSession(),
                relation.dataSchema(),
                relation.partitionSchema(),
                plan.requiredSchema(),
                plan.pushedDownFilters(),
                // Parquet's reader must be told to give rows, and not batches of them.
                relation.options().$plus(new scala.Tuple2<>("returning_batch", "false")),
                withoutDefaults(stock));
  }

  /** Each read copies the configuration, and a thousand default entries cost more than the read. */
  private static Configuration withoutDefaults(Configuration stock) {
    Configuration lean = new Configuration(false);
    for (Map.Entry<String, String> entry : stock) {
      String[] sources = stock.getPropertySources(entry.getKey());
      if (sources == null || !sources[sources.length - 1].endsWith("-default.xml")) {
        lean.set(entry.getKey(), entry.getValue());
      }
    }
    return lean;
  }

  /** Spark's own partitions at the session's present settings. */
  List<FilePartition> partitions() {
    List<FilePartition> partitions = new ArrayList<>();
    // A plan keeps its partitions once it has them, so a copy is asked.
    Object[] fields = new Object[plan.productArity()];
    Arrays.setAll(fields, plan::productElement);
    fields[0] = withoutReader(plan.relation());
    for (Partition partition :
        ((FileSourceScanExec) plan.makeCopy(fields)).inputRDD().partitions()) {
      partitions.add((FilePartition) partition);
    }
    return partitions;
  }

  /** Planning also builds a reader, which is nearly all of its cost and no part of its answer. */
  private static HadoopFsRelation withoutReader(HadoopFsRelation files) {
    InvocationHandler allButReader =
        (proxy, method, arguments) ->
            method.getName().equals("buildReaderWithPartitionValues")
                ? null
                : method.invoke(files.fileFormat(), arguments);
    Class<?>[] types = {FileFormat.class};
    return new HadoopFsRelation(
        files.location(),
        files.partitionSchema(),
        files.dataSchema(),
        files.bucketSpec(),
        (FileFormat) Proxy.newProxyInstance(types[0].getClassLoader(), types, allButReader),
        files.options(),
        files.sparkSession());
  }

  @SuppressWarnings("deprecation") // The one converter that Scala 2.12 and 2.13 share.
  Iterator<InternalRow> read(Input.File file, long start, long end) {
    PartitionedFile piece =
        new PartitionedFile(
            InternalRow.empty(),
            SparkPath.fromPathString(file.path),
            start,
            end - start,
            new String[0],
            0,
            file.length,
            scala.collection.immutable.Map$.MODULE$.empty());
    return scala.collection.JavaConverters.asJavaIterator(reader.apply(piece));
  }
}
