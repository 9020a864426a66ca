package io.verbscope.agent.jucx;

import io.verbscope.agent.probe.Caller;
import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.catalog.UcxVocabulary;
import io.verbscope.events.catalog.UcxWorkEvents.UcpCompletion;
import io.verbscope.events.catalog.UcxWorkEvents.UcpRequest;
import io.verbscope.journal.write.ThreadLog;
import org.jspecify.annotations.Nullable;

/** A request between its post and its completion. */
final class Posted {
  final long id;
  // The requests of its worker that have no callback, which may end within its post.
  final Unwatched neighbours;
  private final EventType type;
  private final ThreadLog poster;
  // Only the posting thread uses it.
  private @Nullable Event unwritten;
  boolean wasInProgress;

  Posted(Caller call, Event post, Unwatched neighbours) {
    id = RequestIds.next(call);
    this.neighbours = neighbours;
    type = post.type();
    poster = call.log();
    unwritten = post.set(UcpRequest.REQUEST, id);
  }

  /**
   * The record of the post, timed to {@code now}; or null if that is written, or is another
   * thread's.
   */
  @SuppressWarnings("ReferenceEquality")
  @Nullable Event takePost(Caller call, long now) {
    Event post = call.log() == poster ? unwritten : null;
    if (post != null) {
      unwritten = null;
      post.duration(now - post.time());
      post.flags(0);
      call.log().end();
    }
    return post;
  }

  /** {@code request} is JUCX's, which a failure's callback is not given. */
  void recordCompletion(
      Caller call,
      JucxFields fields,
      long now,
      long status,
      @Nullable Object request,
      boolean late) {
    boolean tagged = is(UcpRequest.TAG_RECEIVE) || is(UcpRequest.MESSAGE_RECEIVE);
    boolean receives = tagged || is(UcpRequest.STREAM_RECEIVE) || is(UcpRequest.AM_RECEIVE);
    Event event = call.event(UcpCompletion.TYPE).reset(now, 0);
    event.set(UcpCompletion.REQUEST, id).set(UcpCompletion.STATUS, status);
    if (late) {
      event.set(UcpCompletion.NOTICED_LATE, true);
    }
    if (status != UcxVocabulary.OK) {
      call.recordFailure(event, true);
      return;
    }
    if (receives) {
      long length = fields.receivedSize.number(request);
      long tag = fields.senderTag.number(request);
      // JUCX 1.12 leaves both 0 for a receive that never was in progress.
      if (wasInProgress || length != 0 || tag != 0) {
        event.set(UcpCompletion.LENGTH, length);
        if (tagged) {
          event.set(UcpCompletion.SENDER_TAG, tag);
        }
      }
    }
    call.log().recordCall(event);
  }

  /** Whether the record of the post is still to be written. For the posting thread. */
  boolean isUnwritten() {
    return unwritten != null;
  }

  private boolean is(EventType other) {
    return type.id() == other.id();
  }
}
