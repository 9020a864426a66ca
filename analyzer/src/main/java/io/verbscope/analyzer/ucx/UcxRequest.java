package io.verbscope.analyzer.ucx;

import io.verbscope.analyzer.input.Sighting;
import io.verbscope.events.EventType;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.UcxVocabulary;
import io.verbscope.events.catalog.UcxWorkEvents.UcpCompletion;
import io.verbscope.events.catalog.UcxWorkEvents.UcpRequest;
import org.jspecify.annotations.Nullable;

/** A request of JUCX, and what became of it. */
public final class UcxRequest {
  /** What the recording shows of a request's end. */
  public enum Outcome {
    COMPLETED,
    /** It was implicit, and a flush that came after it succeeded. */
    FLUSHED,
    /** The call that posted it threw. */
    REFUSED,
    /** No completion was seen. */
    UNKNOWN
  }

  private final UcxObject owner;
  private final Sighting post;
  private @Nullable Sighting completion;
  private Outcome outcome = Outcome.UNKNOWN;
  private long depth;

  UcxRequest(UcxObject owner, Sighting post) {
    this.owner = owner;
    this.post = post;
  }

  /** Such as "status -25 (CONNECTION_RESET)". */
  public static String describe(long status) {
    return "status " + status + " (" + UcxVocabulary.STATUS.of(status) + ")";
  }

  public UcxObject owner() {
    return owner;
  }

  public Sighting post() {
    return post;
  }

  /** Its own, or for an implicit request that of its flush. */
  public @Nullable Sighting completion() {
    return completion;
  }

  public Outcome outcome() {
    return outcome;
  }

  public long id() {
    return post.event().get(UcpRequest.REQUEST);
  }

  /** The UCP function's name. */
  public String operation() {
    return post.event().type().title();
  }

  public @Nullable Long status() {
    return completion == null
        ? post.event().find(UcpRequest.STATUS)
        : completion.event().find(UcpCompletion.STATUS);
  }

  /** The bytes received, or else the size of the request's buffers. */
  public @Nullable Long length() {
    return received(UcpCompletion.LENGTH, UcpRequest.LENGTH);
  }

  /** The sender's tag, or else the one that the request names. */
  public @Nullable Long tag() {
    return received(UcpCompletion.SENDER_TAG, UcpRequest.TAG);
  }

  /** From the start of the post. Unknown if the completion may have been noticed late. */
  public @Nullable Long latency() {
    return completion == null || completion.event().has(UcpCompletion.NOTICED_LATE)
        ? null
        : completion.event().time() - post.event().time();
  }

  public boolean is(EventType call) {
    return post.event().type().id() == call.id();
  }

  /** Its owner's requests in flight once it was posted, itself included. */
  public long depth() {
    return depth;
  }

  void depth(long inFlight) {
    depth = inFlight;
  }

  /**
   * Whether something is lost if it fails. A receive that is posted ahead, a close, and an implicit
   * request before its flush can all be left over at an ordinary end.
   */
  public boolean isWork() {
    return !is(UcpRequest.CLOSE)
        && !is(UcpRequest.STREAM_RECEIVE)
        && (!isImplicit() || post.event().failed());
  }

  boolean isImplicit() {
    return is(UcpRequest.IMPLICIT_PUT) || is(UcpRequest.IMPLICIT_GET);
  }

  boolean isFlush() {
    return is(UcpRequest.FLUSH_ENDPOINT)
        || is(UcpRequest.FLUSH_WORKER)
        || (is(UcpRequest.CLOSE) && post.event().get(UcpRequest.FORCED) == 0);
  }

  public boolean isFailure() {
    Long status = status();
    return status != null && status != UcxVocabulary.OK && status != UcxVocabulary.CANCELED;
  }

  UcxRequest end(Outcome how, @Nullable Sighting last) {
    outcome = how;
    completion = last;
    return this;
  }

  private @Nullable Long received(Field ofCompletion, Field ofPost) {
    boolean isReceive =
        is(UcpRequest.TAG_RECEIVE)
            || is(UcpRequest.MESSAGE_RECEIVE)
            || is(UcpRequest.STREAM_RECEIVE)
            || is(UcpRequest.AM_RECEIVE);
    return isReceive && completion != null && !completion.event().failed()
        ? completion.event().find(ofCompletion)
        : post.event().find(ofPost);
  }
}
