package splitcheck;

import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/**
 * A real job of map tasks alone, which Hadoop's own JobSubmitter, LocalJobRunner and MapTask run.
 * Only the mapper and the file system are ours.
 */
final class LocalJob {
  private static final String NOTIFIED_URL = "mapreduce.job.end-notification.url";
  private static final int POLL_MILLIS = 2;

  /** Hadoop makes the mappers, so this is how they find their job. */
  private static volatile LocalJob running;

  private final Replies replies;
  private final Api.Consumer consumer;
  private long tasks;

  LocalJob(Replies replies, Api.Consumer consumer) {
    this.replies = replies;
    this.consumer = consumer;
  }

  /** The main thread only waits, and tasks run one at a time, so they can share the replies. */
  void run(JobConf conf, Api api) throws Exception {
    keepOnThisMachine(conf);
    conf.setNumReduceTasks(0);
    conf.setInt("mapreduce.local.map.tasks.maximum", 1);
    if (api == Api.MAPRED) {
      conf.setMapperClass(OldMapper.class);
      conf.setOutputFormat(org.apache.hadoop.mapred.lib.NullOutputFormat.class);
    } else {
      conf.set(Job.MAP_CLASS_ATTR, NewMapper.class.getName());
      conf.set(Job.OUTPUT_FORMAT_CLASS_ATTR, NullOutputFormat.class.getName());
    }
    running = this;
    Logs.listenToJobs();
    Job job = Job.getInstance(conf);
    job.submit();
    while (!job.isComplete()) {
      Thread.sleep(POLL_MILLIS);
    }
    if (!job.isSuccessful()) {
      throw new IOException(Logs.causeOfFailure(job.getJobID()));
    }
  }

  /** The class path may hold a cluster's own settings, and nothing here may reach that cluster. */
  private static void keepOnThisMachine(JobConf conf) {
    String scratch = new File(System.getProperty("java.io.tmpdir"), "job").getPath();
    Map<String, String> local = new TreeMap<>();
    local.put("fs.defaultFS", "file:///");
    local.put("mapreduce.framework.name", "local");
    local.put("mapreduce.application.framework.path", "");
    local.put("mapreduce.job.sharedcache.mode", "disabled");
    local.put("mapreduce.jobtracker.staging.root.dir", scratch + "/staging");
    local.put("mapreduce.cluster.local.dir", scratch + "/local");
    // A job loads the site's files again, and there a final key wins over what is set here.
    for (String key : conf.getFinalParameters()) {
      if (local.containsKey(key) && !local.get(key).equals(conf.get(key))) {
        throw new SetupError("a site file makes " + key + " final");
      }
    }
    if (conf.get(NOTIFIED_URL) != null) {
      throw new SetupError("it would call the address in " + NOTIFIED_URL);
    }
    local.forEach(conf::set);
    // The runner would otherwise start the sinks of any hadoop-metrics2.properties.
    System.setProperty("hadoop.metrics.init.mode", "standby");
  }

  /** A count for each task also tells the harness that a long job has not hung. */
  private void beginTask() {
    replies.pieces(++tasks);
  }

  private void take(Object key, Object value) throws IOException {
    try {
      consumer.take(key, value);
    } catch (Exception thrown) {
      throw new IOException(thrown);
    }
  }

  static final class NewMapper extends Mapper<Object, Object, Object, Object> {
    @Override
    protected void setup(Context context) {
      running.beginTask();
    }

    @Override
    protected void map(Object key, Object value, Context context) throws IOException {
      running.take(key, value);
    }
  }

  static final class OldMapper extends MapReduceBase
      implements org.apache.hadoop.mapred.Mapper<Object, Object, Object, Object> {
    @Override
    public void configure(JobConf conf) {
      running.beginTask();
    }

    @Override
    public void map(Object key, Object value, OutputCollector<Object, Object> out, Reporter task)
        throws IOException {
      running.take(key, value);
    }
  }
}
