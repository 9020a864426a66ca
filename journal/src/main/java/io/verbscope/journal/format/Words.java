package io.verbscope.journal.format;

/** Where records lie in {@link RingCodec}'s form. Positions never wrap. */
public interface Words {
  long word(long position);
}
