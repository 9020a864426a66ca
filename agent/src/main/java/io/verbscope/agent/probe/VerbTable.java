package io.verbscope.agent.probe;

import java.util.List;

/** The verbs that the agent can decode. */
public interface VerbTable {
  /** With {@code late}, they also describe the objects whose creation they did not see. */
  List<Decoder> verbs(boolean late);

  Steps polls(Fuse fuse);
}
