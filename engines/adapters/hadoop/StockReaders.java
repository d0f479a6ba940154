package splitcheck;

import static org.apache.hadoop.mapreduce.lib.input.FileInputFormat.SPLIT_MAXSIZE;
import static org.apache.hadoop.mapreduce.lib.input.FileInputFormat.SPLIT_MINSIZE;
import static org.apache.hadoop.mapreduce.lib.input.NLineInputFormat.LINES_PER_MAP;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Which of Hadoop's own classes read which corpora, in both APIs. */
final class StockReaders {
  private static final String NEW = "org.apache.hadoop.mapreduce.lib.input.";
  private static final String OLD = "org.apache.hadoop.mapred.";
  private static final String DECODED = " (decoded)";

  /** The last Avro that runs on Java 8, and the codecs that it leaves to the user to supply. */
  private static final Object[] AVRO_PACKAGES = {
    "org.apache.avro:avro-mapred:1.11.5",
    "org.xerial.snappy:snappy-java:1.1.10.4",
    "org.tukaani:xz:1.9",
    "com.github.luben:zstd-jni:1.5.6-4"
  };

  private final Map<String, String> classes = new HashMap<>();
  private final Set<String> asStored = new HashSet<>();
  private Declaration declared = new Declaration();

  StockReaders() {
    // These wrap the reader of TextInputFormat, which gets the full sweep, so a smaller one will
    // do.
    UnaryOperator<Declaration> plainText =
        reader ->
            reads(reader, "lines", "text")
                .with("scope", "generated")
                .with("pace", "engine")
                .withList("lacks", "sparse");
    add(
        "TextInputFormat",
        OLD,
        reader -> reads(reader, "lines", "text", "delimited", "gzip", "bzip2", "bgzf"));
    // Its splitter counts lines by the default terminators, whatever its reader is told.
    add(
        "NLineInputFormat",
        OLD + "lib.",
        reader ->
            plainText.apply(reader).withList("lacks-options", "textinputformat.record.delimiter"));
    // The dialect knows no separator but the tab, and these readers no other delimiter.
    add(
        "KeyValueTextInputFormat",
        OLD,
        reader ->
            plainText
                .apply(reader)
                .with("dialect", dialect("key-tab-value"))
                .withList("options")
                .withList(
                    "lacks-options",
                    "mapreduce.input.keyvaluelinerecordreader.key.value.separator",
                    "key.value.separator.in.input.line"));
    add(
        "CombineTextInputFormat",
        OLD + "lib.",
        reader -> plainText.apply(reader).with("unordered", true));
    add("FixedLengthInputFormat", OLD, reader -> reads(reader, "fixed", "fixed"));
    addContainer(
        NEW + "SequenceFileInputFormat",
        OLD + "SequenceFileInputFormat",
        reader -> reads(reader, "sequencefile", "typedbytes", "sequencefile", "beam-row"));
    // The Avro that Hadoop brings is older, and has no InputFormat.
    boolean hasAvro =
        ClassLoader.getSystemResource("org/apache/avro/mapred/AvroInputFormat.class") != null;
    addContainer(
        "org.apache.avro.mapreduce.AvroKeyInputFormat",
        "org.apache.avro.mapred.AvroInputFormat",
        reader ->
            reads(reader, "avro", "avro")
                .withList("packages", hasAvro ? new Object[0] : AVRO_PACKAGES));
  }

  /** The readers by name. */
  Declaration declared() {
    return declared;
  }

  String classOf(String reader) {
    return classes.get(reader);
  }

  /** Whether it is held to the serialized form that the file stores. */
  boolean isAsStored(String reader) {
    return asStored.contains(reader);
  }

  /** What any class declares, given the key through which its users get a split size. */
  static Declaration describe(String name, Api api, String setting) {
    // The old API's size is the larger of the minimum and the input's share for each map.
    return new Declaration()
        .with("size-setting", setting)
        .with("size-unit", setting.equals(LINES_PER_MAP) ? "lines" : null)
        .with("count-setting", setting.equals(SPLIT_MINSIZE) ? SplitSize.MAPS : null)
        .with("template", new Declaration().with("class", name).with("mapred", api == Api.MAPRED));
  }

  private void add(String name, String oldPackage, UnaryOperator<Declaration> own) {
    add(NEW + name, Api.MAPREDUCE, "", own);
    add(oldPackage + name, Api.MAPRED, "", own);
  }

  /** Where a record need not encode to the same bytes again, the truth is the unsplit read. */
  private void addContainer(String newClass, String oldClass, UnaryOperator<Declaration> own) {
    UnaryOperator<Declaration> stored =
        reader -> own.apply(reader).withList("lacks", "loose-encoding");
    UnaryOperator<Declaration> decoded =
        reader -> own.apply(reader).withList("needs", "loose-encoding").with("dialect", null);
    asStored.add(add(newClass, Api.MAPREDUCE, "", stored));
    asStored.add(add(oldClass, Api.MAPRED, "", stored));
    add(newClass, Api.MAPREDUCE, DECODED, decoded);
    add(oldClass, Api.MAPRED, DECODED, decoded);
  }

  /** Returns the reader's name. The class is not loaded, which would slow every start. */
  private String add(String type, Api api, String suffix, UnaryOperator<Declaration> own) {
    String name =
        (api == Api.MAPRED ? "mapred." : "") + type.substring(type.lastIndexOf('.') + 1) + suffix;
    boolean countsLines = type.contains("NLine");
    String bytes = api == Api.MAPREDUCE || type.contains("Combine") ? SPLIT_MAXSIZE : SPLIT_MINSIZE;
    Declaration reader =
        describe(type, api, countsLines ? LINES_PER_MAP : bytes)
            .with("size-unit", countsLines ? "lines" : "bytes")
            .withList("handles", "gzip", "bzip2")
            .with("dialect", dialect("whole"));
    classes.put(name, type);
    declared = declared.with(name, own.apply(reader));
    return name;
  }

  private static Declaration reads(Declaration reader, String format, Object... corpora) {
    return reader.withList("formats", format).withList("corpora", corpora);
  }

  private static Declaration dialect(String projection) {
    return new Declaration()
        .with("terminators", "any")
        .with("strips-bom", true)
        .with("offset-keys", true)
        .with("projection", projection);
  }
}
