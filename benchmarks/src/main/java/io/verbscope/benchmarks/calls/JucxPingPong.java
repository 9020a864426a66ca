package io.verbscope.benchmarks.calls;

import java.lang.foreign.Arena;
import org.openucx.jucx.UcxCallback;
import org.openucx.jucx.ucp.UcpEndpoint;
import org.openucx.jucx.ucp.UcpRequest;
import org.openucx.jucx.ucp.UcpWorker;

/**
 * Each post is a round trip of tagged messages. One thread plays both ends, so none waits for a
 * core.
 */
final class JucxPingPong implements Poster {
  private static final long WHOLE_TAG = -1;

  private final JucxWorkers workers = new JucxWorkers();
  private final long outgoing = Arena.global().allocate(MESSAGE_BYTES).address();
  private final long incoming = Arena.global().allocate(MESSAGE_BYTES).address();
  private final UcxCallback callback = new UcxCallback();

  @Override
  public void post(long id) {
    transfer(workers.toServer, workers.server, id);
    transfer(workers.toClient, workers.client, id);
  }

  private void transfer(UcpEndpoint sender, UcpWorker receiver, long tag) {
    UcpRequest receive =
        receiver.recvTaggedNonBlocking(incoming, MESSAGE_BYTES, tag, WHOLE_TAG, callback);
    if (!sender.sendTaggedNonBlocking(outgoing, MESSAGE_BYTES, tag, callback).isCompleted()) {
      throw new IllegalStateException("the send did not complete at once");
    }
    while (!receive.isCompleted()) {
      JucxWorkers.progress(receiver);
    }
  }
}
