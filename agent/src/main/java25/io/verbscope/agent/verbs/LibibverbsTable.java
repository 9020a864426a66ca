package io.verbscope.agent.verbs;

import io.verbscope.agent.probe.Verb;
import io.verbscope.agent.probe.VerbTable;
import java.util.ArrayList;
import java.util.List;

/** Every libibverbs function that has a decoder. */
public final class LibibverbsTable implements VerbTable {
  @Override
  public List<Verb> verbs() {
    List<Verb> verbs = new ArrayList<>(List.of(PostVerb.SEND, PostVerb.RECEIVE, new PollVerb()));
    verbs.addAll(DeviceVerbs.all());
    verbs.addAll(MemoryVerbs.all());
    verbs.addAll(QueueVerbs.all());
    return List.copyOf(verbs);
  }
}
