package io.verbscope.analyzer.report;

import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.input.Source;
import io.verbscope.analyzer.trace.CmId;
import io.verbscope.analyzer.trace.Performance;
import io.verbscope.analyzer.trace.QueuePair;
import io.verbscope.analyzer.trace.StateChange;
import io.verbscope.analyzer.trace.Statistics;
import io.verbscope.analyzer.ucx.UcxObject;
import io.verbscope.events.FieldText;
import io.verbscope.events.catalog.UcxWorkEvents.UcpRequest;
import io.verbscope.events.catalog.WorkEvents.Completion;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What requests are posted on: a queue pair, or an endpoint or worker of JUCX.
 *
 * @param steps the control-path records that concern it
 * @param statistics by operation
 */
record Owner(
    Key key,
    String name,
    Sighting beginning,
    @Nullable Sighting end,
    List<StateChange> states,
    List<Sighting> steps,
    Map<String, Statistics> statistics) {

  /** The same at each reading of the inputs. */
  record Key(Source source, boolean isUcx, int index) {
    static Key of(QueuePair queuePair) {
      return new Key(queuePair.process().source(), false, queuePair.index());
    }

    static Key of(UcxObject object) {
      return new Key(object.source(), true, object.index());
    }
  }

  static Owner of(QueuePair queuePair, Performance performance) {
    Set<Sighting> steps = new LinkedHashSet<>();
    steps.add(queuePair.beginning());
    for (StateChange change : queuePair.history()) {
      // A completion that shows the state ERR comes with its request.
      if (!change.record().event().is(Completion.TYPE)) {
        steps.add(change.record());
      }
    }
    CmId id = queuePair.cmId();
    if (id != null) {
      steps.addAll(id.steps());
    }
    addKnown(steps, queuePair.asyncError());
    addKnown(steps, queuePair.end());
    String device = queuePair.domain().device();
    return new Owner(
        Key.of(queuePair),
        (device == null ? "" : Side.clip(device) + " ") + "qp " + queuePair.number(),
        queuePair.beginning(),
        queuePair.end(),
        queuePair.history(),
        List.copyOf(steps),
        performance.of(queuePair));
  }

  static Owner of(UcxObject object, Performance performance) {
    Set<Sighting> steps = new LinkedHashSet<>();
    List<StateChange> states = new ArrayList<>();
    steps.add(object.beginning());
    states.add(new StateChange("open", object.beginning()));
    if (object.request() != null) {
      steps.add(object.request().record());
    }
    if (object.error() != null) {
      steps.add(object.error());
      states.add(new StateChange("failed", object.error()));
    }
    Sighting end = object.end();
    // A close comes as a request.
    if (end != null && !end.event().is(UcpRequest.TYPE)) {
      steps.add(end);
    }
    return new Owner(
        Key.of(object),
        (object.isEndpoint() ? "endpoint " : "worker ") + FieldText.hex(object.handle()),
        object.beginning(),
        end,
        states,
        List.copyOf(steps),
        performance.of(object));
  }

  private static void addKnown(Set<Sighting> steps, @Nullable Sighting step) {
    if (step != null) {
      steps.add(step);
    }
  }
}
