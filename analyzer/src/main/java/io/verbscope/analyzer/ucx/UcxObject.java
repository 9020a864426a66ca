package io.verbscope.analyzer.ucx;

import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.input.Sockets;
import io.verbscope.analyzer.input.Source;
import io.verbscope.events.Event;
import io.verbscope.events.Field;
import io.verbscope.events.FieldText;
import io.verbscope.events.catalog.UcxConnectionEvents.CreateEndpoint;
import io.verbscope.events.catalog.UcxSetupEvents;
import io.verbscope.events.catalog.UcxVocabulary;
import io.verbscope.events.catalog.UcxWorkEvents.UcpRequest;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A worker or an endpoint: what requests are posted on. Tagged receives are the worker's. */
public final class UcxObject {
  private static final int MOST_UNCONFIRMED = 32;

  private final int index;
  private final boolean isEndpoint;
  private final long handle;
  private final Sighting beginning;
  private final @Nullable UcxObject worker;
  private final Map<String, Long> operations = new LinkedHashMap<>();
  // Implicit puts and gets that no flush has ended yet.
  final Deque<UcxRequest> unflushed = new ArrayDeque<>();
  private final Deque<UcxRequest> unconfirmed = new ArrayDeque<>();
  private @Nullable Sighting end;
  private @Nullable Sighting error;
  private @Nullable UcxRequest firstFailure;
  private @Nullable String queriedPeer;
  private UcxTrace.@Nullable Request request;
  private @Nullable UcxRequest lastSuccess;
  private long inFlight;
  private long workInFlight;
  private long workAtError;
  private boolean hasLostWork;
  private long failures;

  UcxObject(
      int index, boolean isEndpoint, long handle, Sighting beginning, @Nullable UcxObject worker) {
    this.index = index;
    this.isEndpoint = isEndpoint;
    this.handle = handle;
    this.beginning = beginning;
    this.worker = worker;
  }

  /** Its place among the process's workers and endpoints, the same at each reading. */
  public int index() {
    return index;
  }

  public boolean isEndpoint() {
    return isEndpoint;
  }

  public long handle() {
    return handle;
  }

  public Source source() {
    return beginning.source();
  }

  /** Its creation, or if that was not seen, its first record. */
  public Sighting beginning() {
    return beginning;
  }

  public boolean wasCreatedInSight() {
    Event first = beginning.event();
    return first.type().isCall()
        && first.is(isEndpoint ? CreateEndpoint.TYPE : UcxSetupEvents.CreateWorker.TYPE);
  }

  /** An endpoint's worker, if that is known. */
  public @Nullable UcxObject worker() {
    return worker;
  }

  /** The call that closed or destroyed it, or its worker. */
  public @Nullable Sighting end() {
    return end;
  }

  /** The call of an endpoint's error handler. */
  public @Nullable Sighting error() {
    return error;
  }

  /** The first request that failed other than by being cancelled. */
  public @Nullable UcxRequest firstFailure() {
    return firstFailure;
  }

  public @Nullable UcxRequest lastSuccess() {
    return lastSuccess;
  }

  /** The client's request that a server's endpoint was made for. */
  public UcxTrace.@Nullable Request request() {
    return request;
  }

  /** The error handler's call or the first failed request's end, whichever came first. */
  public @Nullable Sighting firstSignOfFailure() {
    if (firstFailure == null) {
      return error;
    }
    Sighting failure = Objects.requireNonNullElse(firstFailure.completion(), firstFailure.post());
    return error != null && error.steadyNanos() < failure.steadyNanos() ? error : failure;
  }

  public long failures() {
    return failures;
  }

  /**
   * The {@linkplain UcxRequest#isWork work} that had not ended when the error handler was called.
   */
  public long workAtError() {
    return workAtError;
  }

  /** Whether work failed, or was in flight when the endpoint did. */
  public boolean hasLostWork() {
    return hasLostWork || workAtError > 0;
  }

  /**
   * The latest puts and gets up to its failure that the peer may have refused. A put can succeed
   * here before it gets there.
   */
  public List<UcxRequest> unconfirmedAccesses() {
    return List.copyOf(unconfirmed);
  }

  /** How many requests of each call it had. */
  public Map<String, Long> operations() {
    return Collections.unmodifiableMap(operations);
  }

  /** A field of an endpoint's creation, as text. */
  public @Nullable String setting(Field field) {
    Event event = beginning.event();
    return isEndpoint && event.is(CreateEndpoint.TYPE) && event.has(field)
        ? FieldText.of(event, field)
        : null;
  }

  /** The peer's socket address. */
  public @Nullable String peerAddress() {
    Event event = beginning.event();
    String given =
        isEndpoint && event.is(CreateEndpoint.TYPE)
            ? Sockets.in(event, CreateEndpoint.PEER_ADDRESS, CreateEndpoint.PEER_PORT)
            : null;
    return given != null ? given : queriedPeer;
  }

  @Override
  public String toString() {
    String name = setting(CreateEndpoint.NAME);
    return source()
        + (isEndpoint ? " endpoint " : " worker ")
        + FieldText.hex(handle)
        + (name == null ? "" : " (" + name + ")");
  }

  void request(UcxTrace.@Nullable Request accepted) {
    request = accepted;
  }

  void queried(@Nullable String peer) {
    if (peer != null) {
      queriedPeer = peer;
    }
  }

  void ended(Sighting call) {
    if (end == null) {
      end = call;
    }
  }

  void failed(Sighting handlerCall) {
    if (error == null) {
      error = handlerCall;
      workAtError = workInFlight;
    }
  }

  void posted(UcxRequest posted) {
    posted.depth(++inFlight);
    workInFlight += posted.isWork() ? 1 : 0;
    if (posted.post().event().has(UcpRequest.REMOTE_ADDRESS)
        && error == null
        && firstFailure == null) {
      if (unconfirmed.size() == MOST_UNCONFIRMED) {
        unconfirmed.remove();
      }
      unconfirmed.add(posted);
    }
    operations.merge(posted.operation(), 1L, Long::sum);
  }

  void finished(UcxRequest ended) {
    inFlight--;
    workInFlight -= ended.isWork() ? 1 : 0;
    hasLostWork |= ended.isWork() && ended.isFailure();
    if (ended.completion() != null
        && Objects.equals(ended.status(), UcxVocabulary.OK)
        && !ended.is(UcpRequest.CLOSE)) {
      lastSuccess = ended;
      if (ended.isFlush()
          || ended.is(UcpRequest.GET)
          || ended.outcome() == UcxRequest.Outcome.FLUSHED) {
        long posted = ended.post().event().time();
        while (!unconfirmed.isEmpty() && unconfirmed.element().post().event().time() <= posted) {
          unconfirmed.remove();
        }
      }
    }
    if (ended.isFailure()) {
      failures++;
      firstFailure = Objects.requireNonNullElse(firstFailure, ended);
    }
  }

  /** Its implicit requests that no flush has ended yet. */
  public int unflushedRequests() {
    return unflushed.size();
  }

  public void giveUpUnflushedRequests(Consumer<UcxRequest> finished) {
    unflushed.forEach(finished);
    unflushed.clear();
  }
}
