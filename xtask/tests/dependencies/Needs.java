import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.util.VersionInfo;

/** Sound formats that read nothing unless the JVM has what they need. */
public abstract class Needs extends TextInputFormat {
  abstract boolean isMet() throws IOException;

  @Override
  public RecordReader<LongWritable, Text> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    try {
      if (!isMet()) {
        throw new IOException("the need is not met");
      }
    } catch (IOException unmet) {
      throw new IllegalStateException(unmet);
    }
    return super.createRecordReader(split, context);
  }

  public static class Jackson extends Needs {
    @Override
    boolean isMet() throws IOException {
      return new ObjectMapper().readTree("[1]").size() == 1;
    }
  }

  /** Hadoop 3.3.4 has Guava 27, and this method came with 31. */
  public static class NewGuava extends Needs {
    @Override
    boolean isMet() {
      return ImmutableMap.builder().buildOrThrow().isEmpty();
    }
  }

  public static class Hadoop334 extends Needs {
    @Override
    boolean isMet() {
      // Hadoop 2 needs Commons Configuration 1, which Hadoop 3 does not have.
      String ofHadoop2 = "/org/apache/commons/configuration/Configuration.class";
      return VersionInfo.getVersion().equals("3.3.4") && getClass().getResource(ofHadoop2) == null;
    }
  }

  public static class NonAsciiName extends Needs {
    @Override
    boolean isMet() {
      return Files.exists(Paths.get("gr\u00f6\u00dfe"));
    }
  }
}
