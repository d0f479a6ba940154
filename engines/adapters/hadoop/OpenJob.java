package splitcheck;

import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * One InputFormat on one input. As in a real job, each task has a new instance of the format, and
 * gets nothing from getSplits but a serialized split and the configuration.
 */
final class OpenJob implements OpenInput {
  private final Input input;
  private final Class<?> outputFormat;
  private final Replies replies;
  private final Class<?> format;
  private final Api api;
  private final Records records;
  private final Path[] paths;
  private final Map<String, Integer> fileIndexes = new HashMap<>();
  private final long totalBytes;
  private final DataOutputBuffer out = new DataOutputBuffer();
  private final DataInputBuffer in = new DataInputBuffer();

  private final Confs confs;

  /** That of the job's client, as its last call of getSplits left it. */
  private TaskConf submitted;

  private boolean hasReadToken;
  private long plainBlockSize;
  private Map<String, String> plainChanges;
  private Boolean readerNeedsSize;

  /** The configurations that each job in turn has. */
  static final class Confs {
    final JobConf defaults;

    /** That of the job's client, which calls getSplits. */
    final ReusedConf client;

    /** That of a task with a token, before the token's changes. */
    final ReusedConf token;

    /** That of a plain range's task: what getSplits leaves for the unsplit read. */
    final ReusedConf plain;

    Confs(JobConf defaults) {
      this.defaults = defaults;
      client = new ReusedConf(defaults);
      token = new ReusedConf(defaults);
      plain = new ReusedConf(defaults);
    }
  }

  /** With {@code asStored}, keys and values are sent in the form that the file stores. */
  OpenJob(
      Replies replies,
      Input input,
      Confs confs,
      String inputFormat,
      boolean asStored,
      Class<?> outputFormat)
      throws IOException {
    this.replies = replies;
    this.input = input;
    this.confs = confs;
    this.outputFormat = outputFormat;
    format = Classes.inputFormat(inputFormat);
    api = Api.of(format);
    records = new Records(replies, asStored);
    paths = new Path[input.files.size()];
    for (int i = 0; i < paths.length; i++) {
      File local = new File(input.files.get(i).path);
      paths[i] = StagedFileSystem.pathOf(local, confs.defaults);
      fileIndexes.put(paths[i].toUri().getPath(), i);
    }
    totalBytes = input.files.stream().mapToLong(file -> file.length).sum();
    StagedFileSystem.stage(input);

    confs.client.startJob(this::setUp);
  }

  /** Makes the defaults this job's, before a size is set. */
  private void setUp(JobConf conf) {
    conf.set(
        api == Api.MAPRED ? "mapred.input.format.class" : "mapreduce.job.inputformat.class",
        format.getName());
    conf.setUseNewMapper(api == Api.MAPREDUCE);
    input.options.forEach(conf::set);
    if (input.buffer > 0) {
      conf.setInt("io.file.buffer.size", input.buffer);
    }
    FileInputFormat.setInputPaths(conf, paths);
  }

  @Override
  public void sendSplits(long size) throws Exception {
    plainConf();
    List<?> splits = splits(size);
    Map<String, String> changes = submitted.changes();
    // A plain range carries no configuration, so it must not need this size's.
    boolean mayBePlain = withoutSize(changes).equals(plainChanges) && !readerNeedsSize(splits);
    if (splits.size() <= paths.length && size < totalBytes && !isSplittable()) {
      replies.unsplittable();
    }
    for (Object split : splits) {
      long[] extents = Splits.extents(split, fileIndexes);
      out.reset();
      if (!mayBePlain || !api.isPlain(split) || extents.length == 0) {
        writeToken(split, changes);
      }
      replies.split(out.getData(), out.getLength(), extents);
    }
  }

  @Override
  public void readRange(int file, long start, long end) throws Exception {
    // Serialization would give a plain split back as it is.
    api.read(format, () -> api.fileSplit(paths[file], start, end - start), plainConf(), records);
  }

  @Override
  public void readToken(byte[] token) throws Exception {
    in.reset(token, token.length);
    Map<String, String> changes = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      changes.put(WritableUtils.readString(in), WritableUtils.readString(in));
    }
    if (!hasReadToken) {
      confs.token.startJob(ofTask(Collections.emptyMap()));
      hasReadToken = true;
    }
    TaskConf tokens = confs.token.startTask();
    TaskConf.apply(changes, tokens);
    Blocks.setSize(SplitSize.blockSize(tokens));
    api.read(
        format,
        () -> Splits.deserialize(tokens.getClassByName(in.readUTF()), tokens, in),
        tokens,
        records);
  }

  @Override
  public void runJob(long size) throws Exception {
    JobConf conf = new JobConf(confs.defaults);
    setUp(conf);
    SplitSize.set(conf, format, size, totalBytes);
    new LocalJob(replies, records).run(conf, api);
  }

  @Override
  public void write(String folder, List<byte[][]> written) throws Exception {
    new SampleWriter(outputFormat, confs.defaults, input.options, folder, written).write();
  }

  private void writeToken(Object split, Map<String, String> changes) throws Exception {
    out.writeInt(changes.size());
    for (Map.Entry<String, String> change : changes.entrySet()) {
      WritableUtils.writeString(out, change.getKey());
      WritableUtils.writeString(out, change.getValue());
    }
    out.writeUTF(split.getClass().getName());
    Splits.serialize(api, split, submitted, out);
  }

  /** Leaves in {@link #submitted} what the format stored. */
  private List<?> splits(long size) throws Exception {
    submitted = confs.client.startTask();
    SplitSize.set(submitted, format, size, totalBytes);
    Object instance = ReflectionUtils.newInstance(format, submitted);
    SplitSize.override(instance, size);
    List<?> splits = api.splits(instance, submitted);
    // A job sorts its splits by length before it writes them, though tasks cannot tell.
    for (Object split : splits) {
      api.length(Api.given(split, "getSplits"));
    }
    submitted.setNumMapTasks(splits.size());
    return splits;
  }

  /** Whether the class's own isSplitable allows some file to be cut. */
  private boolean isSplittable() throws Exception {
    Object instance = ReflectionUtils.newInstance(format, submitted);
    for (Path path : paths) {
      if (api.isSplitable(instance, submitted, path)) {
        return true;
      }
    }
    return false;
  }

  private TaskConf plainConf() throws Exception {
    if (plainChanges == null) {
      splits(Math.max(1, totalBytes));
      Map<String, String> changes = submitted.changes();
      plainBlockSize = Blocks.size();
      confs.plain.startJob(ofTask(changes));
      plainChanges = withoutSize(changes);
    }
    Blocks.setSize(plainBlockSize);
    return confs.plain.startTask();
  }

  /** Makes the defaults those of a task of this job, whose client made these changes. */
  private Consumer<JobConf> ofTask(Map<String, String> changes) {
    return conf -> {
      setUp(conf);
      TaskConf.apply(changes, conf);
      TaskReporter.localize(conf);
    };
  }

  /** Watches one reader up to its first record. No stock reader looks at the size. */
  private boolean readerNeedsSize(List<?> splits) {
    if (readerNeedsSize == null) {
      if (Classes.isStock(format) || splits.isEmpty() || !api.isPlain(splits.get(0))) {
        return false;
      }
      TaskConf conf = new TaskConf(confs.defaults);
      conf.startJob(ofTask(submitted.changes()));
      readerNeedsSize =
          SizeWatch.isUsedBy(
              () -> api.read(format, () -> splits.get(0), conf, (key, value) -> false), conf);
    }
    return readerNeedsSize;
  }

  private static Map<String, String> withoutSize(Map<String, String> changes) {
    Map<String, String> rest = new TreeMap<>(changes);
    rest.keySet().removeAll(SplitSize.KEYS);
    return rest;
  }
}
