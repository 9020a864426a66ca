/**
 * A binding for libibverbs and librdmacm. Run with {@code
 * --enable-native-access=io.verbscope.verbs}.
 */
module io.verbscope.verbs {
  requires static org.jspecify;
  requires io.verbscope.host;
  // For ArenaHold.
  requires jdk.unsupported;

  exports io.verbscope.verbs;
  exports io.verbscope.verbs.cm;
  exports io.verbscope.verbs.raw;
  exports io.verbscope.verbs.acm;
}
