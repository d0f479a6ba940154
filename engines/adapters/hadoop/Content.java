package splitcheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.GenericWritable;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.JobConf;

/**
 * Any key or value as bytes that depend on what it holds, and not on its address, on the order of a
 * hash table, or on what it held before it was reused.
 */
final class Content {
  /** What Object.toString makes, anywhere in a text. */
  private static final Pattern ADDRESS = Pattern.compile("(?<=[\\w;$])@[0-9a-f]{1,8}\\b");

  /** What a record may refer to without holding it. */
  private static final List<String> CONTEXT =
      Arrays.asList(
          Configuration.class.getName(), JobConf.class.getName(), "org.apache.avro.Schema");

  private static final int MAX_DEPTH = 64;
  private static final Configuration DEFAULTS = new Configuration();

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<Shape>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return new Shape(type);
        }
      };

  /** The objects that enclose the one being written. */
  private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>(4));

  private Content() {}

  static void write(Object object, DataOutputBuffer out) throws Exception {
    if (!writeFlat(object, out)) {
      new Content().writeNested(object, out);
    }
  }

  private static boolean writeFlat(Object object, DataOutputBuffer out) throws IOException {
    if (object instanceof BinaryComparable) {
      out.write(((BinaryComparable) object).getBytes(), 0, ((BinaryComparable) object).getLength());
    } else if (object instanceof byte[]) {
      out.write((byte[]) object);
    } else if (object instanceof ByteBuffer) {
      byte[] bytes = new byte[((ByteBuffer) object).remaining()];
      ((ByteBuffer) object).duplicate().get(bytes);
      out.write(bytes);
    } else if (object instanceof CharSequence
        || object instanceof Number
        || object instanceof Enum) {
      out.write(object.toString().getBytes(UTF_8));
    } else {
      return object == null;
    }
    return true;
  }

  private void writeNested(Object object, DataOutputBuffer out) throws Exception {
    if (enclosing.size() >= MAX_DEPTH || !enclosing.add(object)) {
      return;
    }
    Collection<?> parts = parts(object);
    if (parts == null && !writeOwnForm(object, out)) {
      parts = SHAPES.get(object.getClass()).values(withoutHistory(object));
    }
    if (parts != null) {
      writeParts(parts, out);
    }
    enclosing.remove(object);
  }

  /** What a container holds, or null if the object is none. */
  private static Collection<?> parts(Object object) {
    if (object instanceof Map) {
      return ((Map<?, ?>) object).entrySet();
    } else if (object instanceof Map.Entry) {
      return Arrays.asList(
          ((Map.Entry<?, ?>) object).getKey(), ((Map.Entry<?, ?>) object).getValue());
    } else if (object instanceof Collection) {
      return (Collection<?>) object;
    } else if (object instanceof ArrayWritable) {
      return Collections.singletonList(((ArrayWritable) object).get());
    } else if (object instanceof GenericWritable) {
      return Collections.singletonList(((GenericWritable) object).get());
    } else if (object instanceof ObjectWritable) {
      return Collections.singletonList(((ObjectWritable) object).get());
    } else if (!object.getClass().isArray()) {
      return null;
    }
    List<Object> elements = new ArrayList<>();
    for (int i = 0; i < Array.getLength(object); i++) {
      elements.add(Array.get(object, i));
    }
    return elements;
  }

  /** Writes its serialization or else its text, unless neither can be relied on. */
  private static boolean writeOwnForm(Object object, DataOutputBuffer out) throws IOException {
    Shape shape = SHAPES.get(object.getClass());
    if (shape.holdsHashTable || shape.isAvro) {
      return false;
    }
    if (object instanceof Writable) {
      DataOutputBuffer serialized = new DataOutputBuffer();
      try {
        ((Writable) object).write(serialized);
      } catch (IOException | RuntimeException onlyForReading) {
        serialized.reset();
      }
      if (serialized.getLength() > 0) {
        serialized.writeTo(out);
        return true;
      }
    }
    String text = String.valueOf(object.toString());
    if (!shape.fields.isEmpty() && ADDRESS.matcher(text).find()) {
      return false;
    }
    out.write(ADDRESS.matcher(text).replaceAll("").getBytes(UTF_8));
    return true;
  }

  /** A copy of a Writable that has none of the caches and spare room that reuse has left in it. */
  private static Object withoutHistory(Object object) {
    if (!(object instanceof Writable && SHAPES.get(object.getClass()).holdsHashTable)) {
      return object;
    }
    try {
      return WritableUtils.clone((Writable) object, DEFAULTS);
    } catch (RuntimeException onlyForReading) {
      return object;
    }
  }

  /** Each part is written as its length, a colon and its bytes. Those of a set are sorted. */
  private void writeParts(Collection<?> parts, DataOutputBuffer out) throws Exception {
    List<ByteBuffer> written = new ArrayList<>();
    for (Object part : parts) {
      DataOutputBuffer bytes = new DataOutputBuffer();
      if (!writeFlat(part, bytes)) {
        writeNested(part, bytes);
      }
      written.add(ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength()));
    }
    if (parts instanceof Set) {
      Collections.sort(written);
    }
    for (ByteBuffer part : written) {
      out.writeBytes(part.limit() + ":");
      out.write(part.array(), 0, part.limit());
    }
  }

  /** The fields of a class that hold content. Those of Java's own classes are out of reach. */
  private static final class Shape {
    final List<Field> fields;
    final boolean holdsHashTable;

    /** The text of an Avro record lists a map in the order of its hash table. */
    boolean isAvro;

    Shape(Class<?> type) {
      fields = fields(type);
      for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
        isAvro |= owner.getName().startsWith("org.apache.avro.");
      }
      boolean writable = Writable.class.isAssignableFrom(type);
      holdsHashTable = writable && holdsHashTable(type, new HashSet<>());
    }

    private static List<Field> fields(Class<?> type) {
      List<Field> fields = new ArrayList<>();
      for (; type != null && type.getClassLoader() != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          boolean held = (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0;
          boolean context = field.isSynthetic() || CONTEXT.contains(field.getType().getName());
          if (held && !context && isOpen(field)) {
            fields.add(field);
          }
        }
      }
      return fields;
    }

    private static boolean holdsHashTable(Class<?> type, Set<Class<?>> seen) {
      if (Map.class.isAssignableFrom(type) || Set.class.isAssignableFrom(type)) {
        return true;
      }
      if (type.isArray()) {
        return holdsHashTable(type.getComponentType(), seen);
      }
      return Writable.class.isAssignableFrom(type)
          && seen.add(type)
          && fields(type).stream().anyMatch(field -> holdsHashTable(field.getType(), seen));
    }

    private static boolean isOpen(Field field) {
      try {
        field.setAccessible(true);
        return true;
      } catch (RuntimeException inAnotherModule) {
        return false;
      }
    }

    List<Object> values(Object object) throws IllegalAccessException {
      List<Object> values = new ArrayList<>();
      for (Field field : fields) {
        values.add(field.get(object));
      }
      return values;
    }
  }
}
