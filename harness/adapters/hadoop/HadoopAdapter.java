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

  private final Protocol protocol;
  private final JobConf defaults = new JobConf();
  private Class<?> outputFormat;
  private OpenJob job;

  public static void main(String[] arguments) throws IOException {
    Protocol protocol = new Protocol();
    try {
      Logs.silence();
      HadoopAdapter adapter = new HadoopAdapter(protocol);
      protocol.serve(
          adapter.declare(arguments),
          Faults.screened(protocol, Classes.CLASH_REMEDY, adapter::answer));
    } catch (Protocol.SetupError error) {
      protocol.refuse(error.getMessage());
    } catch (IOException | RuntimeException | LinkageError thrown) {
      protocol.refuse(
          String.format(
              "Hadoop does not start on Java %s (%s); check the class path, or set JAVA_HOME to a"
                  + " JDK that this Hadoop supports",
              System.getProperty("java.specification.version"), Protocol.rootCause(thrown)));
    }
  }

  private HadoopAdapter(Protocol protocol) throws IOException {
    this.protocol = protocol;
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

  private String declare(String[] arguments) {
    String declaration = "{\"reads\": \"splits\", \"injectable\": true";
    if (arguments.length > 0) {
      Class<?> format = Classes.inputFormat(arguments[0]);
      declaration += ", \"size-setting\": \"" + SplitSize.setting(format) + "\"";
      declaration += SplitSize.countsLines(format) ? ", \"size-unit\": \"lines\"" : "";
      declaration += ", \"unordered\": " + CombineFileInputFormat.class.isAssignableFrom(format);
      declaration += ", \"mapred\": " + (Api.of(format) == Api.MAPRED);
      Class<?> parent = Classes.stockParent(format);
      declaration += parent == null ? "" : ", \"extends\": \"" + parent.getName() + "\"";
    }
    if (arguments.length > 1) {
      outputFormat = Classes.outputFormat(arguments[1]);
    }
    return declaration + "}";
  }

  /** Each request's fields are read before anything can throw, to keep our place in the stream. */
  private void answer(char request) throws Exception {
    switch (request) {
      case 'R':
        int file = (int) protocol.number();
        long start = protocol.number();
        long end = protocol.number();
        job().readRange(file, start, end);
        break;
      case 'T':
        byte[] token = protocol.bytes();
        job().readToken(token);
        break;
      case 'S':
        long size = protocol.number();
        job().sendSplits(size);
        break;
      case 'J':
        long jobSize = protocol.number();
        job().runLocalJob(jobSize);
        break;
      case 'W':
        new SampleWriter(protocol, outputFormat, defaults).write();
        break;
      default:
        throw new Protocol.SetupError("the Hadoop adapter does not know the request " + request);
    }
  }

  private OpenJob job() throws IOException {
    if (job == null || job.input != protocol.input()) {
      job = new OpenJob(protocol, defaults);
    }
    return job;
  }
}
