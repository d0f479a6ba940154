package splitcheck;

import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.apache.hadoop.mapreduce.TaskAttemptID;

/** What a task reports to, in either API. Hadoop's own stand-ins have no counters to give. */
final class TaskReporter extends StatusReporter implements Reporter {
  static final TaskAttemptID ATTEMPT = TaskAttemptID.forName("attempt_0_0000_m_000000_0");

  private Object split;
  private Counters counters;

  TaskReporter(Object split) {
    this.split = split;
  }

  /** Makes it the next task's. */
  synchronized void begin(Object split) {
    this.split = split;
    counters = null;
  }

  Object split() {
    return split;
  }

  private synchronized Counters counters() {
    if (counters == null) {
      counters = new Counters();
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
    return 0;
  }

  @Override
  public void progress() {}

  @Override
  public void setStatus(String status) {}
}
