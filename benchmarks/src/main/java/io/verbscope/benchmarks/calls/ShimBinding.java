package io.verbscope.benchmarks.calls;

import io.verbscope.verbs.CompletionQueue;
import io.verbscope.verbs.Completions;
import io.verbscope.verbs.Device;
import io.verbscope.verbs.ProtectionDomain;
import io.verbscope.verbs.QueuePair;
import io.verbscope.verbs.QueuePairConfig;
import io.verbscope.verbs.QueuePairType;
import io.verbscope.verbs.SendRequest;
import java.lang.foreign.Arena;

/** The shim's objects, which guard each call against a concurrent close. */
final class ShimBinding implements Binding {
  private final Completions completions = new Completions(POLL_CAPACITY);
  private final CompletionQueue queue;
  private final QueuePair queuePair;
  private final SendRequest request;

  ShimBinding() {
    Device device = Device.openFirst();
    ProtectionDomain domain = device.allocateProtectionDomain();
    queue = device.createCompletionQueue(16);
    queuePair = domain.createQueuePair(new QueuePairConfig(QueuePairType.RC, queue, queue));
    request =
        new SendRequest()
            .buffer(domain.register(Arena.global().allocate(MESSAGE_BYTES)), 0, MESSAGE_BYTES);
  }

  @Override
  public void post(long id) {
    queuePair.post(request.id(id));
  }

  @Override
  public int poll() {
    return queue.poll(completions);
  }
}
