package io.verbscope.events;

/** A record that is being filled: an {@link Event}, or one that is written where it will stay. */
public interface NumberFields {
  NumberFields set(Field field, long value);
}
