package io.verbscope.benchmarks.calls;

import io.verbscope.verbs.raw.Ibv;

/** The shim's functions, which check nothing. */
final class RawShimBinding implements Binding {
  private final RawAddresses addresses = new RawAddresses();

  @Override
  public void post(long id) {
    addresses.setId(id);
    RawAddresses.check(Ibv.ibv_post_send(addresses.qp, addresses.request, addresses.refused));
  }

  @Override
  public int poll() {
    return Ibv.ibv_poll_cq(addresses.cq, POLL_CAPACITY, addresses.completions);
  }
}
