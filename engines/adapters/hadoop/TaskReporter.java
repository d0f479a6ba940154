package splitcheck;

import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCounter;

/** What a task reports to, in either API. Hadoop's own stand-ins have no counters to give. */
final class TaskReporter extends StatusReporter implements Reporter {
  static final TaskAttemptID ATTEMPT = TaskAttemptID.forName("attempt_0_0000_m_000000_0");

  private Object split;
  private Counters counters;
  private Counters.Counter recordCounter;
  private long records;
  private float progress;

  TaskReporter(Object split) {
    this.split = split;
  }

  /** Sets the keys that a task has and its job's client has not. */
  static JobConf localize(JobConf conf) {
    conf.set("mapreduce.job.id", ATTEMPT.getJobID().toString());
    conf.set("mapreduce.task.id", ATTEMPT.getTaskID().toString());
    conf.set("mapreduce.task.attempt.id", ATTEMPT.toString());
    conf.setInt("mapreduce.task.partition", 0);
    conf.setBoolean("mapreduce.task.ismap", true);
    return conf;
  }

  /** Makes it the next task's. */
  synchronized void begin(Object split) {
    this.split = split;
    counters = null;
    recordCounter = null;
    records = 0;
    progress = 0;
  }

  /** Notes the outcome of asking the reader for a record, and then for its progress. */
  void advanced(boolean found, float progress) {
    this.progress = progress;
    if (found) {
      records++;
      if (recordCounter != null) {
        recordCounter.increment(1);
      }
    }
  }

  Object split() {
    return split;
  }

  private synchronized Counters counters() {
    if (counters == null) {
      counters = new Counters();
      recordCounter = counters.findCounter(TaskCounter.MAP_INPUT_RECORDS);
      recordCounter.increment(records);
    }
    return counters;
  }

  @Override
  public Counters.Counter getCounter(Enum<?> name) {
    return counters().findCounter(name);
  }

  @Override
  public Counters.Counter getCounter(String group, String name) {
    return counters().findCounter(group, name);
  }

  @Override
  public void incrCounter(Enum<?> name, long amount) {
    getCounter(name).increment(amount);
  }

  @Override
  public void incrCounter(String group, String name, long amount) {
    getCounter(group, name).increment(amount);
  }

  @Override
  public InputSplit getInputSplit() {
    return (InputSplit) split;
  }

  @Override
  public float getProgress() {
    return Float.isNaN(progress) ? 0 : Math.max(0, Math.min(progress, 1));
  }

  @Override
  public void progress() {}

  @Override
  public void setStatus(String status) {}
}
