package io.verbscope.analyzer.trace;

import io.verbscope.analyzer.ucx.UcxObject;
import io.verbscope.analyzer.ucx.UcxRequest;
import java.util.List;
import java.util.function.Consumer;

/**
 * Keeps requests that never end from filling the heap. Once there are too many, those that are not
 * truly outstanding are given up, and so have no known outcome.
 */
final class Backlog {
  // Each takes about 500 bytes, and together they may have a quarter of the heap.
  private static final long MOST_HELD = Runtime.getRuntime().maxMemory() / 2000;
  private static final int LEAST_RECORDS_BETWEEN_COUNTS = 4096;

  private final List<ProcessTrace> processes;
  private final Consumer<UcxRequest> finishedInUcx;
  private long recordsUntilCount;

  Backlog(List<ProcessTrace> processes, Consumer<UcxRequest> finishedInUcx) {
    this.processes = processes;
    this.finishedInUcx = finishedInUcx;
  }

  void afterRecord() {
    if (--recordsUntilCount > 0) {
      return;
    }
    List<QueuePair> queuePairs =
        processes.stream().flatMap(process -> process.queuePairs().stream()).toList();
    List<UcxObject> owners =
        processes.stream().flatMap(process -> process.ucx().objects().stream()).toList();
    recordsUntilCount = LEAST_RECORDS_BETWEEN_COUNTS + queuePairs.size() + (long) owners.size();
    long stale =
        queuePairs.stream().mapToLong(QueuePair::staleRequests).sum()
            + owners.stream().mapToLong(UcxObject::unflushedRequests).sum();
    if (stale > MOST_HELD) {
      queuePairs.forEach(QueuePair::giveUpStaleRequests);
      owners.forEach(owner -> owner.giveUpUnflushedRequests(finishedInUcx));
    }
  }
}
