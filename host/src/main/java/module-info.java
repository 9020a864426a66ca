/** What sysfs and procfs say about this machine. Internal to verbscope. */
@SuppressWarnings("module") // The module that it exports to is built after it.
module io.verbscope.host {
  requires static org.jspecify;

  exports io.verbscope.host to
      io.verbscope.verbs;
}
