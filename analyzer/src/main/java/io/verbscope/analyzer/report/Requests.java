package io.verbscope.analyzer.report;

import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.analyzer.output.Filter;
import io.verbscope.analyzer.trace.Request;
import io.verbscope.analyzer.trace.Trace;
import io.verbscope.analyzer.ucx.UcxRequest;
import java.io.IOException;
import java.util.function.Consumer;

/** A reading of the requests that pass a filter. */
final class Requests {
  private Requests() {}

  static Trace read(Inputs inputs, Filter filter, Consumer<Request> verbs, Consumer<UcxRequest> ucx)
      throws InputException, IOException {
    return Trace.of(
        inputs,
        request -> {
          if (filter.passes(request)) {
            verbs.accept(request);
          }
        },
        request -> {
          if (filter.passes(request)) {
            ucx.accept(request);
          }
        });
  }
}
