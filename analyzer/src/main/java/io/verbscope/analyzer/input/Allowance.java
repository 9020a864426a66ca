package io.verbscope.analyzer.input;

/** What all the archives of one input may hold together, however they are nested. */
final class Allowance {
  private static final int MAX_ENTRIES = 100_000;
  private static final long MAX_GIBIBYTES = 32;

  /** It ends the unpacking of the archives around this one too. */
  static final class ExceededException extends InputException {
    private static final long serialVersionUID = 1;

    ExceededException(String message) {
      super(message);
    }
  }

  private int archives;
  private int entries;
  private long bytes;

  void countArchive() {
    archives++;
  }

  void countEntries(String archive, int count) throws ExceededException {
    if (count > MAX_ENTRIES - entries) {
      throw exceeded(
          archive, "has more than " + MAX_ENTRIES + " entries", "pack only the recordings");
    }
    entries += count;
  }

  /** Refuses the archive if so many more bytes would be too many. */
  void expect(String archive, long size) throws ExceededException {
    if (size < 0 || size > (MAX_GIBIBYTES << 30) - bytes) {
      throw exceeded(
          archive, "holds more than " + MAX_GIBIBYTES + " GiB", "unpack it and give the folder");
    }
  }

  void countBytes(int count) {
    bytes += count;
  }

  private ExceededException exceeded(String archive, String problem, String advice) {
    String company = archives > 1 ? ", with the input's other archives" : "";
    return new ExceededException(archive + ": " + problem + company + "; " + advice);
  }
}
