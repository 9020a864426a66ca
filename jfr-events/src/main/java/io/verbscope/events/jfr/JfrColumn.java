package io.verbscope.events.jfr;

import io.verbscope.events.Event;
import io.verbscope.events.Field;
import io.verbscope.events.FieldText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import jdk.jfr.AnnotationElement;
import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.MemoryAddress;
import jdk.jfr.ValueDescriptor;
import org.jspecify.annotations.Nullable;

/** One field of a JFR event, and how to get its value from a record. */
public record JfrColumn(ValueDescriptor descriptor, Function<Event, @Nullable Object> value) {
  // JFR's own mark is Long.MIN_VALUE, which Mission Control shows as a length of -8 EiB.
  private static final Long ABSENT = -1L;

  /** A named value takes two columns: the number to compute with, and the name to read. */
  public static List<JfrColumn> of(Field field) {
    String name = camelCase(field.name());
    return switch (field.format()) {
      case HIDDEN, RECORD -> List.of();
      case NUMBER -> List.of(number(field, name));
      case SIZE ->
          List.of(number(field, name, new AnnotationElement(DataAmount.class, DataAmount.BYTES)));
      case POINTER, KEY -> List.of(number(field, name, new AnnotationElement(MemoryAddress.class)));
      case BOOLEAN ->
          List.of(
              new JfrColumn(
                  describe(boolean.class, name, field.label()),
                  event -> event.has(field) && event.get(field) != 0));
      case CODE, BITS ->
          List.of(number(field, name), text(field, name + "Name", field.label() + " Name"));
      case TEXT, ADDRESS, SCATTER_LIST, BINARY -> List.of(text(field, name, field.label()));
    };
  }

  static ValueDescriptor describe(
      Class<?> type, String name, String label, AnnotationElement... units) {
    List<AnnotationElement> annotations = new ArrayList<>(List.of(units));
    annotations.add(new AnnotationElement(Label.class, label));
    return new ValueDescriptor(type, name, annotations);
  }

  private static JfrColumn number(Field field, String name, AnnotationElement... units) {
    ValueDescriptor descriptor = describe(long.class, name, field.label(), units);
    return new JfrColumn(
        descriptor, event -> Objects.requireNonNullElse(event.find(field), ABSENT));
  }

  private static JfrColumn text(Field field, String name, String label) {
    ValueDescriptor descriptor = describe(String.class, name, label);
    return new JfrColumn(descriptor, event -> event.has(field) ? FieldText.of(event, field) : null);
  }

  private static String camelCase(String snakeCase) {
    StringBuilder name = new StringBuilder();
    boolean upper = false;
    for (int i = 0; i < snakeCase.length(); i++) {
      char letter = snakeCase.charAt(i);
      if (letter != '_') {
        name.append(upper ? Character.toUpperCase(letter) : letter);
      }
      upper = letter == '_';
    }
    return name.toString();
  }
}
