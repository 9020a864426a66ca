package io.verbscope.journal.retention;

import io.verbscope.events.Event;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.Failures;
import io.verbscope.events.catalog.NotificationEvents.GetAsyncEvent;
import io.verbscope.events.catalog.QueueEvents.CreateQp;
import io.verbscope.events.catalog.UcxConnectionEvents.CreateEndpoint;
import io.verbscope.events.catalog.UcxConnectionEvents.EndpointError;
import io.verbscope.events.catalog.UcxWorkEvents.UcpCompletion;
import io.verbscope.events.catalog.UcxWorkEvents.UcpRequest;
import io.verbscope.events.catalog.WorkEvents.Completion;
import io.verbscope.events.catalog.WorkEvents.PostReceive;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Picks out each connection's first error of a kind. Flushes come with any teardown. */
final class FirstErrors {
  private static final int MOST_REMEMBERED = 4096;

  /** What tells one error from another, in each type of record that can be one. */
  private static final List<Field> SUBJECTS =
      List.of(
          Completion.QP_NUM,
          PostSend.REQUEST.qpNum(),
          PostReceive.REQUEST.qpNum(),
          GetAsyncEvent.QP_NUM,
          EndpointError.EP,
          UcpRequest.EP,
          UcpCompletion.STATUS);

  private record Key(int family, long subject) {}

  private final Set<Key> seen = new LinkedHashSet<>();

  /** {@code post} is the request that a completion has with it, if any. */
  boolean isFirst(Event event, @Nullable Event post) {
    if (event.is(CreateQp.TYPE) && event.has(CreateQp.QP_NUM)) {
      forget(event.get(CreateQp.QP_NUM));
    } else if (event.is(CreateEndpoint.TYPE) && event.has(CreateEndpoint.EP)) {
      forget(event.get(CreateEndpoint.EP));
    }
    boolean isCompletion = event.is(Completion.TYPE) || event.is(UcpCompletion.TYPE);
    if (isCompletion ? !Failures.isErrorCompletion(event) : !event.failed()) {
      return false;
    }
    // UCX's completions do not name their endpoint.
    Event named =
        post != null && post.is(UcpRequest.TYPE) && post.has(UcpRequest.EP) ? post : event;
    for (Field subject : SUBJECTS) {
      if (subject.owner() == named.type().family()) {
        return remember(
            new Key(subject.owner(), Objects.requireNonNullElse(named.find(subject), 0L)));
      }
    }
    return false;
  }

  private boolean remember(Key key) {
    if (seen.size() == MOST_REMEMBERED) {
      seen.remove(seen.iterator().next());
    }
    return seen.add(key);
  }

  private void forget(long subject) {
    SUBJECTS.forEach(field -> seen.remove(new Key(field.owner(), subject)));
  }
}
