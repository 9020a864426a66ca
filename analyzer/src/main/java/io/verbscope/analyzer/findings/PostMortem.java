package io.verbscope.analyzer.findings;

import io.verbscope.analyzer.flows.Wire;
import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.analyzer.packets.PacketInputs;
import io.verbscope.analyzer.trace.Trace;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** All that is concluded from some inputs. */
public record PostMortem(Trace trace, Wire wire, List<Finding> findings) {
  public static PostMortem of(Inputs inputs, Consumer<String> warnings)
      throws InputException, IOException {
    return of(inputs, Trace.of(inputs), warnings);
  }

  /** For a trace of these inputs. */
  public static PostMortem of(Inputs inputs, Trace trace, Consumer<String> warnings)
      throws InputException, IOException {
    Wire wire =
        Wire.isAmong(inputs, trace) ? Wire.of(PacketInputs.of(inputs), warnings) : Wire.none();
    return new PostMortem(trace, wire, Diagnosis.of(trace, wire).findings());
  }

  public PostMortem only(Predicate<Finding> wanted) {
    return new PostMortem(trace, wire, findings.stream().filter(wanted).toList());
  }

  public boolean hasError() {
    return findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.ERROR);
  }
}
