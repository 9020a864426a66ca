package io.verbscope.analyzer.output;

import io.verbscope.analyzer.flows.FrameIndex;
import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.analyzer.trace.CmId;
import io.verbscope.analyzer.trace.Performance;
import io.verbscope.analyzer.trace.ProcessTrace;
import io.verbscope.analyzer.trace.QueuePair;
import io.verbscope.analyzer.trace.Request;
import io.verbscope.analyzer.trace.Trace;
import io.verbscope.analyzer.ucx.UcxRequest;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** The first reading for {@code trace}: the objects, and statistics of the requests that pass. */
record TraceView(
    Inputs inputs,
    Filter filter,
    Trace trace,
    Performance performance,
    FrameIndex frames,
    ConnectionNumbers numbers) {
  static TraceView of(
      Inputs inputs, Filter filter, Consumer<String> warnings, Consumer<Request> each)
      throws InputException, IOException {
    Performance performance = new Performance();
    Trace trace =
        filter.readRequests(
            inputs,
            request -> {
              performance.add(request);
              each.accept(request);
            },
            performance::add);
    return new TraceView(
        inputs,
        filter,
        trace,
        performance,
        FrameIndex.of(inputs, trace, warnings),
        new ConnectionNumbers(trace.connections()));
  }

  List<ProcessTrace> processes() {
    return trace.processes().stream().filter(process -> filter.passes(process.source())).toList();
  }

  List<List<QueuePair>> connections() {
    return trace.connections().stream()
        .filter(ends -> ends.stream().anyMatch(filter::passes))
        .toList();
  }

  List<CmId> cmIds() {
    return trace.processes().stream()
        .flatMap(process -> process.cmIds().stream())
        .filter(filter::passes)
        .toList();
  }

  /** Reads the inputs again, so that no request need be held. */
  void readRequests(Trace.RequestVisitor<Request> verbs, Trace.RequestVisitor<UcxRequest> ucx)
      throws InputException, IOException {
    filter.readRequests(inputs, verbs, ucx);
  }
}
