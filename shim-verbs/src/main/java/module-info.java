/** A binding for libibverbs. Run with {@code --enable-native-access=io.verbscope.verbs}. */
module io.verbscope.verbs {
  requires static org.jspecify;
  requires io.verbscope.host;

  exports io.verbscope.verbs;
}
