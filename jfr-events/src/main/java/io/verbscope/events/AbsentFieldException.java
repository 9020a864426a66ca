package io.verbscope.events;

import java.util.NoSuchElementException;

/** A record lacks a field that its reader counts on. */
public final class AbsentFieldException extends NoSuchElementException {
  private static final long serialVersionUID = 1;

  AbsentFieldException(EventType type, Field field) {
    super(type.name() + " record has no " + field.name());
  }
}
