package splitcheck;

import java.io.OutputStream;
import java.lang.reflect.Method;

/** Encodes a datum as an Avro file stores it. By reflection, since Avro may not be there. */
final class AvroEncoder {
  private final Object encoder;
  private final Method write;
  private final Object writer = avro("generic.GenericDatumWriter").getConstructor().newInstance();
  private final Method setSchema = writer.getClass().getMethod("setSchema", avro("Schema"));
  private final Method getSchema = avro("generic.GenericContainer").getMethod("getSchema");

  AvroEncoder(OutputStream out) throws ReflectiveOperationException {
    Class<?> factory = avro("io.EncoderFactory");
    encoder =
        factory
            .getMethod("directBinaryEncoder", OutputStream.class, avro("io.BinaryEncoder"))
            .invoke(factory.getMethod("get").invoke(null), out, null);
    write = writer.getClass().getMethod("write", Object.class, avro("io.Encoder"));
  }

  void write(Object datum) throws ReflectiveOperationException {
    setSchema.invoke(writer, getSchema.invoke(datum));
    write.invoke(writer, datum, encoder);
  }

  private static Class<?> avro(String name) throws ClassNotFoundException {
    return Class.forName("org.apache.avro." + name);
  }
}
