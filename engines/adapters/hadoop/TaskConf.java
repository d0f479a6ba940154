package splitcheck;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;

/**
 * A configuration that one task after another can have to itself. A copy for each would cost
 * several reads, so changes are noted and undone.
 */
final class TaskConf extends JobConf {
  private final JobConf original;
  private final Map<String, String> formerValues = new HashMap<>();
  private final Set<String> unusedPrefixes = new HashSet<>();
  private final Properties properties;
  private final List<?> resources;
  private final int resourceCount;
  private final int keys;
  private final ClassLoader loader;
  private final Map<String, Class<?>> classes = new HashMap<>();
  private Job job;
  private TaskContexts contexts;
  private boolean watching;

  /** {@code original} must not change afterwards. */
  TaskConf(JobConf original) {
    super(original);
    this.original = original;
    properties = getProps();
    resources = resources();
    resourceCount = resources.size();
    keys = size();
    loader = getClassLoader();
    watching = true;
  }

  /** The keys that differ from the original. A key that was unset has a null value. */
  Map<String, String> changes() {
    Set<String> names = new HashSet<>(formerValues.keySet());
    if (reloaded()) {
      names.addAll(getProps().stringPropertyNames());
    }
    Map<String, String> changes = new TreeMap<>();
    for (String name : names) {
      if (!Objects.equals(getRaw(name), original.getRaw(name))) {
        changes.put(name, getRaw(name));
      }
    }
    return changes;
  }

  static void apply(Map<String, String> changes, JobConf conf) {
    for (Map.Entry<String, String> change : changes.entrySet()) {
      if (change.getValue() == null) {
        conf.unset(change.getKey());
      } else {
        conf.set(change.getKey(), change.getValue());
      }
    }
  }

  /** This configuration as it first was, or a new copy if it was changed past undoing. */
  TaskConf restored() {
    if (!formerValues.isEmpty()) {
      watching = false;
      apply(formerValues, this);
      formerValues.clear();
      watching = true;
    }
    boolean intact = !reloaded() && size() == keys && getClassLoader() == loader;
    return intact ? this : new TaskConf(original);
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
    if (watching && !formerValues.containsKey(name)) {
      formerValues.put(name, original.getRaw(name));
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
