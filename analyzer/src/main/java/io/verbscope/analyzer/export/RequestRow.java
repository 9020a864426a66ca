package io.verbscope.analyzer.export;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.trace.Request;
import io.verbscope.analyzer.ucx.UcxRequest;
import io.verbscope.events.Names;
import io.verbscope.events.catalog.UcxVocabulary;
import io.verbscope.events.catalog.Vocabulary;
import io.verbscope.events.catalog.WorkEvents.PostReceive;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What exports say of a request, whether it is of verbs or of JUCX.
 *
 * @param queue its queue pair, endpoint or worker, such as {@code mlx5_0 qp 17}
 * @param certain false if the completion could be another request's
 */
record RequestRow(
    @Nullable Sighting post,
    @Nullable Sighting completion,
    String queue,
    @Nullable Long queuePair,
    long id,
    @Nullable String operation,
    @Nullable Long length,
    String outcome,
    @Nullable Long status,
    Names statuses,
    @Nullable Long latency,
    @Nullable Long psn,
    boolean certain) {

  static RequestRow of(Request request) {
    String device = request.queuePair().domain().device();
    long number = request.queuePair().number();
    return new RequestRow(
        request.post(),
        request.completion(),
        (device == null ? "" : device + " ") + "qp " + number,
        number,
        request.id(),
        request.operation(),
        request.length(),
        request.outcome().name().toLowerCase(Locale.ROOT),
        request.status(),
        Vocabulary.COMPLETION_STATUS,
        request.latency(),
        request.psn(),
        request.isCertain());
  }

  static RequestRow of(UcxRequest request) {
    String process = request.owner().source() + " ";
    return new RequestRow(
        request.post(),
        request.completion(),
        request.owner().toString().substring(process.length()),
        null,
        request.id(),
        request.operation(),
        request.length(),
        request.outcome().name().toLowerCase(Locale.ROOT),
        request.status(),
        UcxVocabulary.STATUS,
        request.latency(),
        null,
        true);
  }

  /** Its post, unless that is unrecorded. */
  Sighting first() {
    return post != null ? post : requireNonNull(completion);
  }

  @Nullable String statusName() {
    return status == null ? null : statuses.of(status);
  }

  boolean failed() {
    return (status != null && status != 0) || outcome.equals("refused");
  }

  boolean isReceive() {
    return post != null && post.event().is(PostReceive.TYPE);
  }
}
