package io.verbscope.events.jfr;

import io.verbscope.events.Event;
import io.verbscope.events.Field;

/** Encodes one column. Most are absent, or as in the event before, so it keeps the last bytes. */
final class JfrColumnWriter {
  private final Field field;
  private final JfrColumn column;
  private final JfrBytes encoded = new JfrBytes();
  private boolean wasPresent;
  private long lastNumber;

  JfrColumnWriter(Field field, JfrColumn column) {
    this.field = field;
    this.column = column;
  }

  void write(Event event, JfrBytes out) {
    boolean isPresent = event.has(field);
    long number = isPresent ? event.get(field) : 0;
    boolean hasBytes = isPresent && (event.type().bytesFields() & field.bit()) != 0;
    if (encoded.size() == 0 || hasBytes || isPresent != wasPresent || number != lastNumber) {
      encode(event);
      wasPresent = isPresent;
      lastNumber = number;
    }
    out.add(encoded);
  }

  private void encode(Event event) {
    Object value = column.value().apply(event);
    encoded.clear();
    if (value instanceof Long number) {
      encoded.number(number);
    } else if (value instanceof Boolean truth) {
      encoded.truth(truth);
    } else {
      encoded.text((String) value);
    }
  }
}
