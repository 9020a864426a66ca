package io.verbscope.events.catalog;

import io.verbscope.events.Event;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.UcxWorkEvents.UcpCompletion;
import io.verbscope.events.catalog.UcxWorkEvents.UcpRequest;
import io.verbscope.events.catalog.WorkEvents.Completion;
import io.verbscope.events.catalog.WorkEvents.PostReceive;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells errors from the failures that come with any teardown. */
public final class Failures {
  private static final long FLUSHED = Vocabulary.COMPLETION_STATUS.valueOf("work request flushed");
  private static final Set<Long> ONLY_OF_SENDS =
      Set.of(
          Vocabulary.COMPLETION_STATUS.valueOf("remote invalid request"),
          Vocabulary.COMPLETION_STATUS.valueOf("remote access error"),
          Vocabulary.COMPLETION_STATUS.valueOf("remote operation error"),
          Vocabulary.COMPLETION_STATUS.valueOf("transport retries exceeded"),
          Vocabulary.COMPLETION_STATUS.valueOf("RNR retries exceeded"));

  private Failures() {}

  /** Whether it failed, other than by a flush or a cancellation. */
  public static boolean isError(Event event) {
    if (!event.failed()) {
      return false;
    }
    if (event.is(Completion.TYPE)) {
      return !event.has(Completion.STATUS) || event.get(Completion.STATUS) != FLUSHED;
    }
    return !event.is(UcpCompletion.TYPE)
        || event.get(UcpCompletion.STATUS) != UcxVocabulary.CANCELED;
  }

  public static boolean isErrorCompletion(Event event) {
    boolean isCompletion =
        event.is(UcpCompletion.TYPE) || (event.is(Completion.TYPE) && event.has(Completion.STATUS));
    return isCompletion && isError(event);
  }

  /** Whether a completion with this status cannot be a receive's. */
  public static boolean isOnlyOfSends(long status) {
    return ONLY_OF_SENDS.contains(status);
  }

  /** Whether this is a kind of request that can end in that kind of completion. */
  public static boolean canFailAs(Event post, Event completion) {
    return completion.is(Completion.TYPE)
        ? post.is(PostSend.TYPE) || post.is(PostReceive.TYPE)
        : post.is(UcpRequest.TYPE);
  }

  /** The field in which this record has the request that failed, if it has that. */
  public static @Nullable Field postIn(Event event) {
    Field post = event.is(Completion.TYPE) ? Completion.POST : UcpCompletion.POST;
    return event.failed() && event.type().family() == post.owner() && event.has(post) ? post : null;
  }
}
