package splitcheck;

import java.util.function.Consumer;
import org.apache.hadoop.mapred.JobConf;

/**
 * Gives one task or job after another a configuration that is as good as new. Copying Hadoop's
 * thousand defaults would cost more than all the reads of a tiny input.
 */
final class ReusedConf {
  private final JobConf defaults;
  private Consumer<JobConf> setUp;
  private TaskConf conf;

  /** {@code defaults} must not change afterwards. */
  ReusedConf(JobConf defaults) {
    this.defaults = defaults;
  }

  /** From now on, it is the defaults as {@code setUp} changes them. */
  void startJob(Consumer<JobConf> setUp) {
    this.setUp = setUp;
    if (conf == null || !conf.undoTask() || !conf.undoJob()) {
      conf = new TaskConf(defaults);
    }
    conf.startJob(setUp);
  }

  /** The job's configuration, without what the last task did to it. */
  TaskConf startTask() {
    if (!conf.undoTask()) {
      conf = new TaskConf(defaults);
      conf.startJob(setUp);
    }
    return conf;
  }
}
