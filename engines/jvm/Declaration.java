package splitcheck;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** What a reader can do, with the keys of docs/declarations.md. Each change makes a new one. */
public final class Declaration {
  private final Map<String, Object> keys = new LinkedHashMap<>();

  /** A value is a string, a number, a boolean, null, a collection or another declaration. */
  public Declaration with(String key, Object value) {
    Declaration changed = new Declaration();
    changed.keys.putAll(keys);
    changed.keys.put(key, value);
    return changed;
  }

  public Declaration withList(String key, Object... values) {
    return with(key, Arrays.asList(values));
  }

  /** Its JSON. */
  @Override
  public String toString() {
    return keys.entrySet().stream()
        .map(entry -> json(entry.getKey()) + ":" + json(entry.getValue()))
        .collect(Collectors.joining(",", "{", "}"));
  }

  private static String json(Object value) {
    if (value instanceof Collection) {
      return ((Collection<?>) value)
          .stream().map(Declaration::json).collect(Collectors.joining(",", "[", "]"));
    } else if (!(value instanceof String)) {
      return String.valueOf(value);
    }
    StringBuilder text = new StringBuilder("\"");
    for (char c : ((String) value).toCharArray()) {
      text.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
    }
    return text + "\"";
  }
}
