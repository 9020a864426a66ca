package io.verbscope.lab.apps;

import java.nio.ByteBuffer;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.openucx.jucx.UcxCallback;
import org.openucx.jucx.ucp.UcpContext;
import org.openucx.jucx.ucp.UcpEndpoint;
import org.openucx.jucx.ucp.UcpEndpointParams;
import org.openucx.jucx.ucp.UcpMemory;
import org.openucx.jucx.ucp.UcpParams;
import org.openucx.jucx.ucp.UcpRemoteKey;
import org.openucx.jucx.ucp.UcpWorker;
import org.openucx.jucx.ucp.UcpWorkerParams;

/** A worker on rxe1 that borrows the memory of one on rxe0, in one process. */
final class JucxOverVerbs {
  private static final int BYTES = 65536;
  private static final long IDLE_NANOS = 100_000;

  private final UcpContext lending = contextOn("rxe0");
  private final UcpContext borrowing = contextOn("rxe1");
  private final UcpWorker lender = lending.newWorker(new UcpWorkerParams());
  private final UcpWorker borrower = borrowing.newWorker(new UcpWorkerParams());
  private final UcpMemory lent = lending.registerMemory(ByteBuffer.allocateDirect(BYTES));
  private final ByteBuffer own = ByteBuffer.allocateDirect(BYTES);
  private final AtomicBoolean failed = new AtomicBoolean();

  private JucxOverVerbs() {}

  /** One endpoint is closed in good order, and the wire is cut under the next. */
  static void transferAndCutTheWire() throws Exception {
    JucxOverVerbs pair = new JucxOverVerbs();
    pair.transfer("healthy");
    pair.transfer("doomed");
    pair.borrower.close();
    pair.lender.close();
    pair.lent.close();
    pair.borrowing.close();
    pair.lending.close();
  }

  private void transfer(String name) throws Exception {
    UcpEndpoint endpoint =
        borrower.newEndpoint(
            new UcpEndpointParams()
                .setName(name)
                .setUcpAddress(lender.getAddress())
                .setPeerErrorHandlingMode()
                .setErrorHandler((which, status, message) -> failed.set(true)));
    try (UcpRemoteKey key = endpoint.unpackRemoteKey(lent.getRemoteKeyBuffer())) {
      for (int round = 0; round < 3; round++) {
        progressUntil(endpoint.putNonBlocking(own, lent.getAddress(), key, null)::isCompleted);
        progressUntil(endpoint.getNonBlocking(lent.getAddress(), key, own, null)::isCompleted);
      }
      if (name.equals("doomed")) {
        cable("cut");
        endpoint.getNonBlocking(lent.getAddress(), key, own, new Unsurprised());
        progressUntil(failed::get);
        cable("mend");
      }
    }
    progressUntil(
        (failed.get() ? endpoint.closeNonBlockingForce() : endpoint.closeNonBlockingFlush())
            ::isCompleted);
  }

  private void progressUntil(Callable<Boolean> done) throws Exception {
    while (!done.call()) {
      if (borrower.progress() + lender.progress() == 0) {
        LockSupport.parkNanos(IDLE_NANOS);
      }
    }
  }

  private static UcpContext contextOn(String device) {
    return new UcpContext(
        new UcpParams()
            .requestRmaFeature()
            .setConfig("NET_DEVICES", device + ":1")
            .setConfig("KEEPALIVE_INTERVAL", "inf"));
  }

  private static void cable(String what) throws Exception {
    if (new ProcessBuilder(System.getProperty("cable"), what).inheritIO().start().waitFor() != 0) {
      throw new IllegalStateException("cable " + what);
    }
  }

  private static final class Unsurprised extends UcxCallback {
    @Override
    public void onError(int status, String message) {}
  }
}
