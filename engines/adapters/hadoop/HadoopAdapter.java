package splitcheck;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.WritableName;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.lib.input.CombineFileInputFormat;
import org.apache.hadoop.security.UserGroupInformation;

/** Serves any InputFormat. Its arguments are the user's InputFormat and OutputFormat, if any. */
public final class HadoopAdapter {
  private static final String TYPED_BYTES = "org.apache.hadoop.typedbytes.TypedBytesWritable";

  private final Replies replies;
  private final JobConf defaults = new JobConf();
  private final OpenJob.Confs confs = new OpenJob.Confs(defaults);
  private StockReaders stock;
  private Class<?> outputFormat;

  public static void main(String[] arguments) throws IOException {
    Adapter adapter = new Adapter().onClash(Classes.CLASH_REMEDY);
    Replies replies = adapter.replies;
    try {
      Logs.silence();
      HadoopAdapter hadoop = new HadoopAdapter(replies);
      adapter.run(hadoop.declare(arguments), hadoop::open);
    } catch (SetupError error) {
      replies.refuse(error.getMessage());
    } catch (IOException | RuntimeException | LinkageError thrown) {
      replies.refuse(
          String.format(
              "Hadoop does not start on Java %s (%s); check the class path, or set JAVA_HOME to a"
                  + " JDK that this Hadoop supports",
              System.getProperty("java.specification.version"), Faults.rootCause(thrown)));
    }
  }

  private HadoopAdapter(Replies replies) throws IOException {
    this.replies = replies;
    // The class path may hold a cluster's own settings, and nothing here may reach that cluster.
    defaults.set("fs.defaultFS", "file:///");
    defaults.set("mapreduce.framework.name", "local");
    defaults.set("hadoop.security.authentication", "simple");
    defaults.set("hadoop.tmp.dir", System.getProperty("java.io.tmpdir"));
    defaults.setClass("fs.file.impl", StagedFileSystem.class, FileSystem.class);
    UserGroupInformation.setConfiguration(defaults);
    defaults.setUser(UserGroupInformation.getCurrentUser().getShortUserName());
    // Once it is in Hadoop's cache, even a reader that makes its own Configuration gets ours.
    FileSystem.get(URI.create("file:///"), defaults);
    if (defaults.getClassByNameOrNull(TYPED_BYTES) == null) {
      // It is in hadoop-streaming, and is a BytesWritable that adds nothing to the stored form.
      WritableName.addName(BytesWritable.class, TYPED_BYTES);
    }
  }

  private Declaration declare(String[] arguments) {
    Declaration shared =
        new Declaration()
            .with("reads", "splits")
            .with("injectable", true)
            .with("confirms-by-jobs", true)
            .withList("needs-libraries-for", "rare-codec", "custom-writables");
    if (arguments.length == 0) {
      stock = new StockReaders();
      return shared.with("readers", stock.declared());
    }
    // A user's class may parse, filter or transform, so it has no dialect, even if it is stock.
    Class<?> format = Classes.inputFormat(arguments[0]);
    Class<?> parent = Classes.stockParent(format);
    outputFormat = arguments.length > 1 ? Classes.outputFormat(arguments[1]) : null;
    Declaration own =
        StockReaders.describe(arguments[0], Api.of(format), SplitSize.setting(format))
            .with("unordered", CombineFileInputFormat.class.isAssignableFrom(format))
            .with("extends", parent == null ? null : parent.getName())
            .with("writes", outputFormat != null);
    return shared.withList("corpora").with("readers", new Declaration().with(arguments[0], own));
  }

  private OpenInput open(Input input) throws IOException {
    if (stock == null) {
      return new OpenJob(replies, input, confs, input.reader, false, outputFormat);
    }
    // Avro's formats would pass over a user's file whose name does not end in .avro.
    input.options.putIfAbsent("avro.mapred.ignore.inputs.without.extension", "false");
    // With no codec for such a name, Hadoop takes the compressed bytes for lines.
    boolean hasCodecs = input.options.containsKey("io.compression.codecs");
    if (!hasCodecs && input.files.get(0).path.endsWith(".bgz")) {
      throw new Faults.OfReader(new UnsupportedOperationException("no codec is set for .bgz"));
    }
    String reader = input.reader;
    return new OpenJob(
        replies, input, confs, stock.classOf(reader), stock.isAsStored(reader), null);
  }
}
