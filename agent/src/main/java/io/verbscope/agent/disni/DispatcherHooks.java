package io.verbscope.agent.disni;

import io.verbscope.agent.sites.Wrapper;
import org.jspecify.annotations.Nullable;

/** The hooks of {@code NativeDispatcher}'s methods. */
public interface DispatcherHooks {
  /** Null for a method that calls no verb. */
  @Nullable Wrapper of(String method);
}
