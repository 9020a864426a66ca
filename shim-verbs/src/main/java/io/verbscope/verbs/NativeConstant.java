package io.verbscope.verbs;

/** An enum constant that stands for one in {@code verbs.h}. */
public interface NativeConstant {
  /** Its value in C. */
  int value();
}
