package io.verbscope.analyzer.machine;

import org.jspecify.annotations.Nullable;

/** What the port counters mean, by their names in the drivers mlx5, bnxt_re, irdma and rxe. */
public enum Counters {
  /** The link itself failed or garbled bits. */
  LINK(
      "link_downed link_error_recovery symbol_error port_rcv_errors local_link_integrity_errors"
          + " excessive_buffer_overrun_errors"),
  /** A packet came after one that had not: only some were lost, which silence does not explain. */
  SEQUENCE(
      "packet_seq_err out_of_sequence implied_nak_seq_err duplicate_request seq_err_naks_rcvd"
          + " oos_drop_count rcvd_seq_err out_of_seq_request"),
  /** An answer did not come in time, for whatever reason. */
  TIMEOUT("local_ack_timeout_err to_retransmits completer_retry_err retry_exceeded_err"),
  NOT_READY("out_of_buffer rnr_nak_retry_err rnr_naks_rcvd rcvd_rnr_err send_rnr_err"),
  CONGESTION("np_cnp_sent rp_cnp_handled np_ecn_marked_roce_packets cnpHandled cnpSent RxECNMrkd");

  private final String names;

  Counters(String names) {
    this.names = " " + names + " ";
  }

  static @Nullable Counters of(String name) {
    for (Counters meaning : values()) {
      if (meaning.names.contains(" " + name + " ")) {
        return meaning;
      }
    }
    return null;
  }
}
