package splitcheck;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;

/** A configuration that notes what a job's setup and then a task change, and can undo both. */
final class TaskConf extends JobConf {
  private final JobConf defaults;

  /** What each key held before the task changed it, the latest change first. */
  private final Deque<String[]> taskChanges = new ArrayDeque<>();

  /** The same for the job's setup. */
  private final Deque<String[]> jobChanges = new ArrayDeque<>();

  private final Set<String> changedByTask = new HashSet<>();
  private final Set<String> unusedPrefixes = new HashSet<>();
  private final Properties properties;
  private final List<?> resources;
  private final int resourceCount;
  private final int defaultKeys;
  private final ClassLoader loader;
  private final Map<String, Class<?>> classes = new HashMap<>();
  private Consumer<JobConf> setUp;
  private int jobKeys;
  private Job job;
  private TaskContexts contexts;
  private boolean watching;

  /** {@code defaults} must not change afterwards. */
  TaskConf(JobConf defaults) {
    super(defaults);
    this.defaults = defaults;
    properties = getProps();
    resources = resources();
    resourceCount = resources.size();
    defaultKeys = size();
    loader = getClassLoader();
    watching = true;
  }

  /** Makes the defaults a job's. */
  void startJob(Consumer<JobConf> setUp) {
    this.setUp = setUp;
    setUp.accept(this);
    jobChanges.addAll(taskChanges);
    taskChanges.clear();
    changedByTask.clear();
    jobKeys = size();
    job = null;
    contexts = null;
  }

  /** The keys that differ from the job's. A key that was unset has a null value. */
  Map<String, String> changes() {
    Map<String, String> former = new HashMap<>();
    taskChanges.forEach(change -> former.put(change[0], change[1]));
    if (reloaded()) {
      JobConf jobs = new JobConf(defaults);
      setUp.accept(jobs);
      getProps().stringPropertyNames().forEach(name -> former.put(name, jobs.getRaw(name)));
    }
    Map<String, String> changes = new TreeMap<>();
    former.forEach(
        (name, value) -> {
          if (!Objects.equals(getRaw(name), value)) {
            changes.put(name, getRaw(name));
          }
        });
    return changes;
  }

  static void apply(Map<String, String> changes, JobConf conf) {
    changes.forEach((name, value) -> put(conf, name, value));
  }

  private static void put(JobConf conf, String name, String value) {
    if (value == null) {
      conf.unset(name);
    } else {
      conf.set(name, value);
    }
  }

  /** Makes it the job's again. Returns false if it was changed past undoing. */
  boolean undoTask() {
    changedByTask.clear();
    return undo(taskChanges, jobKeys);
  }

  /** After that, makes it the defaults again, with the same answer. */
  boolean undoJob() {
    return undo(jobChanges, defaultKeys);
  }

  private boolean undo(Deque<String[]> changes, int keys) {
    watching = false;
    changes.forEach(change -> put(this, change[0], change[1]));
    changes.clear();
    watching = true;
    return !reloaded() && size() == keys && getClassLoader() == loader;
  }

  private boolean reloaded() {
    return getProps() != properties || resources.size() != resourceCount;
  }

  /** Adding a resource sets keys behind our back, and no one method sees it in every release. */
  private List<?> resources() {
    try {
      return (List<?>) field("resources").get(this);
    } catch (ReflectiveOperationException changed) {
      throw unsupported(changed);
    }
  }

  /** Keeps the keys in {@code store} from now on. */
  void moveKeysTo(Properties store) {
    store.putAll(getProps());
    try {
      field("properties").set(this, store);
    } catch (ReflectiveOperationException changed) {
      throw unsupported(changed);
    }
  }

  private static Field field(String name) throws NoSuchFieldException {
    Field field = Configuration.class.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static SetupError unsupported(Exception cause) {
    return new SetupError("this Hadoop's Configuration is not supported: " + cause);
  }

  /** What the new API's getSplits is given. A new one for each size would look up the user. */
  Job job() throws ReflectiveOperationException {
    if (job == null) {
      // Job.getInstance would copy the configuration, and hide what the format stores in it.
      Constructor<Job> constructor = Job.class.getDeclaredConstructor(JobConf.class);
      constructor.setAccessible(true);
      job = constructor.newInstance(this);
      job.setJobID(TaskReporter.ATTEMPT.getJobID());
    }
    return job;
  }

  TaskContexts contexts() {
    if (contexts == null) {
      contexts = new TaskContexts(this);
    }
    return contexts;
  }

  /** Each line reader makes every codec, and each of those asks for two classes. */
  @Override
  public synchronized Class<?> getClassByNameOrNull(String name) {
    if (classes == null || getClassLoader() != loader) {
      return super.getClassByNameOrNull(name);
    }
    Class<?> found = classes.get(name);
    if (found == null) {
      found = super.getClassByNameOrNull(name);
      classes.put(name, found);
    }
    return found;
  }

  @Override
  public void set(String name, String value, String source) {
    changing(name);
    super.set(name, value, source);
  }

  @Override
  public synchronized void unset(String name) {
    changing(name);
    super.unset(name);
  }

  private synchronized void changing(String name) {
    // Null while the superclass is being constructed.
    if (unusedPrefixes == null || name == null) {
      return;
    }
    unusedPrefixes.removeIf(name.trim()::startsWith);
    if (watching && changedByTask.add(name)) {
      taskChanges.push(new String[] {name, getRaw(name)});
    }
  }

  /** Before Hadoop 3, adding a resource drops the store through which SizeWatch sees this. */
  @Override
  public String get(String name) {
    SizeWatch.noteKey(name);
    return super.get(name);
  }

  @Override
  public String get(String name, String otherwise) {
    SizeWatch.noteKey(name);
    return super.get(name, otherwise);
  }

  /**
   * Each line reader asks twice for prefixes that nobody uses, and scanning every key costs more
   * than its read. This overrides nothing before Hadoop 2.8.
   */
  public synchronized Map<String, String> getPropsWithPrefix(String prefix) {
    Map<String, String> found = new HashMap<>();
    if (unusedPrefixes.contains(prefix) && !reloaded()) {
      return found;
    }
    for (Object key : getProps().keySet().toArray()) {
      String name = key.toString();
      if (name.startsWith(prefix)) {
        found.put(name.substring(prefix.length()), get(name));
      }
    }
    if (found.isEmpty()) {
      unusedPrefixes.add(prefix);
    }
    return found;
  }
}
