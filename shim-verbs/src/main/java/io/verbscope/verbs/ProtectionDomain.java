package io.verbscope.verbs;

import io.verbscope.verbs.internal.Ibv;
import io.verbscope.verbs.internal.IbvMr;
import io.verbscope.verbs.internal.IbvQp;
import io.verbscope.verbs.internal.IbvQpInitAttr;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The scope within which regions and queue pairs may be used together: {@code struct ibv_pd}. */
public final class ProtectionDomain implements AutoCloseable {
  private final Device device;
  private final Handle handle;

  ProtectionDomain(Device device, Handle handle) {
    this.device = device;
    this.handle = handle;
  }

  /**
   * Pins native memory and gives it keys. Close the region before the memory's arena: the device
   * goes on using the pinned pages, whatever the process puts there next.
   */
  public MemoryRegion register(MemorySegment memory, Access... access) {
    int mask = Constants.maskOf(List.of(access));
    if (!memory.isNative()) {
      throw new IllegalArgumentException(
          "Memory on the Java heap moves, and cannot be registered; use an Arena");
    }
    if (!memory.scope().isAlive()) {
      throw new IllegalStateException("The memory's arena is closed");
    }
    if (memory.isReadOnly() && (mask & Access.LOCAL_WRITE.value()) != 0) {
      throw new IllegalArgumentException("Read-only memory cannot be registered for writing");
    }
    return handle.call(
        (pd, _) -> {
          long result = Ibv.ibv_reg_mr(pd, memory.address(), memory.byteSize(), mask);
          long mr = Failures.pointer("ibv_reg_mr", result, memory.byteSize() + " bytes");
          return new MemoryRegion(
              new Handle("memory region", mr, handle),
              memory,
              IbvMr.LKEY.get(mr),
              IbvMr.RKEY.get(mr));
        });
  }

  /** Creates a queue pair, in the state RESET. */
  public QueuePair createQueuePair(QueuePairConfig config) {
    CompletionQueue sends = config.sendQueue();
    CompletionQueue receives = config.receiveQueue();
    if (!sends.device().equals(device) || !receives.device().equals(device)) {
      throw new IllegalArgumentException("The completion queues belong to another Device object");
    }
    return sends
        .handle()
        .call(
            (sendCq, _) ->
                receives.handle().call((receiveCq, _) -> create(config, sendCq, receiveCq)));
  }

  private QueuePair create(QueuePairConfig config, long sendCq, long receiveCq) {
    return handle.call(
        (pd, scratch) -> {
          long attributes = IbvQpInitAttr.STRUCT.allocate(scratch);
          config.writeTo(attributes, sendCq, receiveCq);
          long qp =
              Failures.pointer(
                  "ibv_create_qp", Ibv.ibv_create_qp(pd, attributes), config.toString());
          Handle created =
              new Handle(
                  "queue pair",
                  qp,
                  handle,
                  config.sendQueue().handle(),
                  config.receiveQueue().handle());
          return new QueuePair(created, IbvQp.QP_NUM.get(qp), attributes);
        });
  }

  /**
   * Frees the domain.
   *
   * @throws IllegalStateException if any of its regions or queue pairs is still open
   */
  @Override
  public void close() {
    handle.close(pd -> Failures.check("ibv_dealloc_pd", Ibv.ibv_dealloc_pd(pd), ""));
  }
}
