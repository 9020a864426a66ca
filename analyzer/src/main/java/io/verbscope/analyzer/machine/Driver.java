package io.verbscope.analyzer.machine;

import static io.verbscope.analyzer.machine.Counters.CONGESTION;
import static io.verbscope.analyzer.machine.Counters.LINK;
import static io.verbscope.analyzer.machine.Counters.LOSS;
import static io.verbscope.analyzer.machine.Counters.NOT_READY;
import static io.verbscope.analyzer.machine.Counters.TIMEOUT;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What differs between the kernel's RDMA drivers. A counter's name tells which it is of. */
public enum Driver {
  /** The counters that the InfiniBand specification gives every port. */
  STANDARD(
      Map.of(
          LINK,
          "link_downed link_error_recovery symbol_error port_rcv_errors"
              + " local_link_integrity_errors excessive_buffer_overrun_errors",
          LOSS,
          "port_xmit_discards",
          CONGESTION,
          "port_xmit_wait")),
  MLX5(
      Map.of(
          LINK, "rx_icrc_encapsulated",
          LOSS,
              "packet_seq_err out_of_sequence implied_nak_seq_err duplicate_request"
                  + " roce_adp_retrans",
          TIMEOUT, "local_ack_timeout_err",
          NOT_READY, "out_of_buffer rnr_nak_retry_err",
          CONGESTION, "np_cnp_sent rp_cnp_handled np_ecn_marked_roce_packets")),
  BNXT(
      Map.of(
          LOSS, "seq_err_naks_rcvd oos_drop_count rx_roce_discards dup_req",
          TIMEOUT, "to_retransmits",
          NOT_READY, "rnr_naks_rcvd rx_out_of_buffer")),
  IRDMA(Map.of(LOSS, "RetransSegs", CONGESTION, "cnpHandled cnpSent RxECNMrkd")),
  EFA(Map.of(LOSS, "retrans_pkts", TIMEOUT, "unresponsive_remote_events")),
  SOFT_ROCE(
      Map.of(
          LOSS, "rcvd_seq_err out_of_seq_request",
          TIMEOUT, "completer_retry_err retry_exceeded_err",
          NOT_READY, "rcvd_rnr_err send_rnr_err"));

  // A card's counters are for all its users, and are never quite still.
  private static final long LEAST_RISE_ON_A_CARD = 8;
  private static final Map<String, Counter> BY_NAME = new HashMap<>();

  record Counter(Driver driver, Counters meaning) {}

  static {
    for (Driver driver : values()) {
      driver.names.forEach(
          (meaning, names) -> {
            for (String name : names.split(" ", -1)) {
              BY_NAME.put(name, new Counter(driver, meaning));
            }
          });
    }
  }

  @SuppressWarnings("ImmutableEnumChecker")
  private final Map<Counters, String> names;

  Driver(Map<Counters, String> names) {
    this.names = names;
  }

  static @Nullable Counter counterNamed(String name) {
    return BY_NAME.get(name);
  }

  /** Whether the packets behind an RNR NAK count as out of sequence. */
  public boolean countsRefusedPacketsAsLost() {
    return this == SOFT_ROCE;
  }

  /** A smaller rise from one sample to the next is noise. */
  long leastRise(Counters meaning) {
    return this != SOFT_ROCE && (meaning == LOSS || meaning == CONGESTION)
        ? LEAST_RISE_ON_A_CARD
        : 1;
  }
}
