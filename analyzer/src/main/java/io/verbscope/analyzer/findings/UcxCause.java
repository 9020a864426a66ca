package io.verbscope.analyzer.findings;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.clocks.Clocks;
import io.verbscope.analyzer.flows.Flow;
import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.input.Stamp;
import io.verbscope.analyzer.machine.Counters;
import io.verbscope.analyzer.machine.Outage;
import io.verbscope.analyzer.trace.ProcessTrace;
import io.verbscope.analyzer.trace.Trace;
import io.verbscope.analyzer.trace.UcxPeers;
import io.verbscope.analyzer.ucx.UcxObject;
import io.verbscope.analyzer.ucx.UcxRequest;
import io.verbscope.events.catalog.UcxConnectionEvents.CreateEndpoint;
import io.verbscope.events.catalog.UcxVocabulary;
import io.verbscope.events.catalog.UcxWorkEvents.UcpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds why a JUCX endpoint lost its peer, from the peer's recording and from both hosts' ports.
 */
final class UcxCause {
  static final long RESET = UcxVocabulary.STATUS.valueOf("CONNECTION_RESET");

  private static final long SLACK_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** The statuses that the peer or the path can be to blame for. */
  private static final Set<String> LOST =
      Set.of(
          "CONNECTION_RESET",
          "ENDPOINT_TIMEOUT",
          "TIMED_OUT",
          "NOT_CONNECTED",
          "UNREACHABLE",
          "IO_ERROR");

  private final ProcessTrace process;
  private final UcxObject endpoint;
  private final List<Flow> flows;
  private final Clocks clocks;
  private final Crossings crossings;
  private final Sighting failure;
  private final long status;
  private final UcxPeers.@Nullable Peer peer;
  private final List<UcxObject> peersEndpoints;

  UcxCause(ProcessTrace process, UcxObject endpoint, List<Flow> flows, Diagnosis diagnosis) {
    Trace trace = diagnosis.trace();
    crossings = diagnosis.crossings();
    this.flows = flows;
    this.process = process;
    this.endpoint = endpoint;
    clocks = trace.clocks();
    failure = requireNonNull(endpoint.firstSignOfFailure());
    status =
        failure.equals(endpoint.error())
            ? UcxErrorRule.statusOf(failure)
            : requireNonNull(requireNonNull(endpoint.firstFailure()).status());
    peer = trace.ucxPeers().of(endpoint);
    peersEndpoints = trace.ucxPeers().endpointsBackTo(endpoint);
  }

  Verdict find() {
    String name = UcxVocabulary.STATUS.of(status);
    if (!endpoint.isEndpoint() || !LOST.contains(name)) {
      return Verdict.open(
              "The cause was not determined.",
              "'verbscope trace' shows the requests around it, with their lengths and tags.")
          .blaming(name);
    }
    // A reset comes from the peer's host, so the path was whole.
    Downtime downtime =
        new Downtime(
            status == RESET ? List.of() : outages(), waitingSince(), failure.end(), clocks);
    Verdict verdict = downtime.ifProven();
    if (verdict == null && peer != null && peersEndpoints.stream().noneMatch(this::failedFirst)) {
      verdict = peerGone(peer);
    }
    verdict = verdict != null || status == RESET ? verdict : loss();
    verdict = verdict != null ? verdict : downtime.ifNoticedAtAll();
    return verdict != null ? verdict : open();
  }

  private Stamp waitingSince() {
    UcxRequest last = endpoint.lastSuccess();
    Stamp since =
        last == null ? endpoint.beginning().start() : requireNonNull(last.completion()).start();
    // An endpoint may be idle for days, and an outage of long ago is not why it fails now.
    return new Stamp(
        since.source(),
        Math.max(since.time(), failure.event().time() - TimeUnit.MINUTES.toNanos(1)));
  }

  private List<Outage> outages() {
    List<Outage> all = new ArrayList<>();
    for (ProcessTrace end : ends()) {
      List<String> links = linksOf(end);
      Predicate<Outage> isRuledOut =
          outage -> workedAfter(outage) || crossings.beganAfter(failure.end(), outage, end);
      List<Outage> outages =
          links.stream()
              .map(
                  link ->
                      Links.outage(end, link, waitingSince(), failure.end(), clocks, isRuledOut))
              .filter(Objects::nonNull)
              .toList();
      if (outages.size() == links.size()) {
        all.addAll(outages);
      }
    }
    return all;
  }

  /** Only a get must have crossed the link: a put or a send may succeed into a buffer. */
  private boolean workedAfter(Outage outage) {
    UcxRequest last = endpoint.lastSuccess();
    if (last == null || !clocks.precedes(outage.down(), last.post())) {
      return false;
    }
    return last.is(UcpRequest.GET) || !Links.lastedUntil(outage, last.post().start(), clocks);
  }

  private @Nullable Verdict peerGone(UcxPeers.Peer other) {
    Sighting close = closeOf(other);
    UcxRequest last = endpoint.lastSuccess();
    Sighting lastRecord = requireNonNull(other.process().last());
    boolean answeredLater =
        last != null
            && status != RESET
            && !other.process().exited()
            && clocks.areApart(lastRecord.start(), last.post().start(), SLACK_NANOS);
    Evidence reset =
        status == RESET && close == null
            ? Evidence.of(
                failure, "the connection was reset, which the peer's recording has no call for")
            : null;
    Verdict exited = answeredLater ? null : Fates.exited(other.process(), failure, reset, clocks);
    if (exited != null || close == null) {
      return exited;
    }
    return new Verdict(
        "closed-by-peer",
        other.process().source() + " had closed its end, after no failure of its own.",
        List.of(Evidence.withStack(close, close.event().type().title() + " ended it")),
        "Close only once both ends are done: agree on it, flush, and keep the worker progressing"
            + " until the peer has closed too. Start from that stack.");
  }

  /** The call that ended the peer's worker, or the last of its endpoints to this one. */
  private @Nullable Sighting closeOf(UcxPeers.Peer other) {
    UcxObject worker = other.worker();
    List<Sighting> closes =
        peersEndpoints.stream()
            .map(UcxObject::end)
            .filter(this::beganFirst)
            .map(Objects::requireNonNull)
            .toList();
    // With a worker's address, its endpoint does not hold this one up: the worker goes on
    // answering.
    boolean isPaired =
        status == RESET || endpoint.setting(CreateEndpoint.PEER_ADDRESS_HASH) == null;
    if (isPaired && !closes.isEmpty() && closes.size() == peersEndpoints.size()) {
      return closes.getLast();
    }
    return worker != null && beganFirst(worker.end()) ? worker.end() : null;
  }

  private @Nullable Verdict loss() {
    if (!peerOutlastedIt() || endpoint.lastSuccess() == null) {
      return null;
    }
    List<Evidence> evidence = new ArrayList<>();
    for (ProcessTrace end : ends()) {
      evidence.addAll(
          Links.evidenceOf(
              Links.losses(
                  end, linksOf(end), endpoint.beginning().start(), failure.end(), clocks)));
    }
    flows.stream().limit(1).map(Packets::ofFirstLoss).forEach(evidence::addAll);
    if (evidence.isEmpty()) {
      return null;
    }
    return new Verdict(
        "packet-loss",
        "Packets were being lost and sent again, while the peer was running with its end open.",
        evidence,
        Links.lossAdvice(
                process.source().manifest().host(),
                requireNonNull(peer).process().source().manifest().host())
            + " A higher UCX_RC_TIMEOUT or UCX_RC_RETRY_COUNT rides out short bursts.");
  }

  private Verdict open() {
    List<Evidence> counters = new ArrayList<>();
    for (Counters meaning : List.of(Counters.TIMEOUT, Counters.SEQUENCE, Counters.NOT_READY)) {
      counters.addAll(
          Links.evidenceOf(
              Links.rises(
                  process,
                  linksOf(process),
                  meaning,
                  endpoint.beginning().start(),
                  failure.end(),
                  clocks)));
    }
    Verdict open;
    if (peer == null) {
      open =
          Verdict.open(
              "Only the peer's recording can say why, and no input is known to be that.",
              "Run the peer under the agent too, and give both recordings to diagnose.");
    } else if (!peer.process().exited()
        && !clocks.precedes(failure, requireNonNull(peer.process().last()))) {
      open = Fates.endsTooSoon(peer.process());
    } else {
      open =
          Verdict.open(
              peerOutlastedIt()
                  ? "The peer was running, with its end open."
                  : "The recordings do not prove which end gave up first.",
              "Check that the peer keeps progressing its worker, and the path between the hosts:"
                  + " drops, firewalls and the MTU.");
    }
    return new Verdict(null, open.reason(), counters, open.advice());
  }

  private boolean peerOutlastedIt() {
    if (peer == null || !peer.process().isControlPathWhole()) {
      return false;
    }
    UcxObject worker = peer.worker();
    Sighting end = worker != null && worker.end() != null ? worker.end() : peer.process().last();
    return clocks.precedes(failure, requireNonNull(end)) && closeOf(peer) == null;
  }

  // A cut wire makes the peer close too.
  private boolean failedFirst(UcxObject peers) {
    Sighting sign = peers.firstSignOfFailure();
    return sign != null
        && (peers.end() == null || !peers.end().provablyPrecedes(sign))
        && !clocks.precedes(failure, sign);
  }

  private boolean beganFirst(@Nullable Sighting call) {
    return call != null && clocks.precedes(call.start(), failure.end());
  }

  private List<ProcessTrace> ends() {
    return peer == null ? List.of(process) : List.of(process, peer.process());
  }

  /** Those that its settings let UCX use. Which of them an endpoint took is not recorded. */
  static List<String> linksOf(ProcessTrace end) {
    String named = end.machine().setting("UCX_NET_DEVICES");
    if (named != null && !named.equals("all") && !named.startsWith("^")) {
      return List.of(named.split(",", -1));
    }
    String transports = Objects.requireNonNullElse(end.machine().setting("UCX_TLS"), "all");
    boolean mayUseVerbs =
        Stream.of(transports.split(",", -1)).anyMatch(name -> name.matches("all|ib|(rc|ud|dc).*"));
    return end.machine().links().stream()
        .filter(link -> mayUseVerbs && link.contains(":"))
        .toList();
  }
}
