package io.verbscope.analyzer.findings;

/** One kind of finding. To add one, write a class like this and list it in {@link Diagnosis}. */
interface Rule {
  void examine(Diagnosis diagnosis);
}
