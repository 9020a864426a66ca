package io.verbscope.analyzer.trace;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.input.Sighting;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What stays of one queue pair's requests once they have streamed past. */
public final class Activity {
  private long messagesSent;
  private long receivesPosted;
  private long receivesUsed;
  private long successes;
  private long longestSuccess;
  private long deepestSends;
  private long deepestReceives;
  private long lastSendPolled = Long.MIN_VALUE;
  private long refusals;
  private boolean counted = true;
  private boolean postedSinceRefusal;
  private @Nullable Request firstSend;
  private @Nullable Request firstSuccess;
  private @Nullable Request lastSuccess;
  private @Nullable Request lastMessage;
  private @Nullable Request unfinishedSend;
  private @Nullable Request unusedReceive;
  private @Nullable Refusal refusal;

  /** Whether every request since the queue pair began is recorded. */
  public boolean isWhole() {
    return counted;
  }

  public @Nullable Request firstSend() {
    return firstSend;
  }

  /** Sends, reads, writes and atomics that reached the peer. */
  public long successes() {
    return successes;
  }

  /** In bytes. */
  public long longestSuccess() {
    return longestSuccess;
  }

  /** The first send whose completion was a success. */
  public @Nullable Request firstSuccess() {
    return firstSuccess;
  }

  public @Nullable Request lastSuccess() {
    return lastSuccess;
  }

  /** The last such that took up a receive. */
  public @Nullable Request lastMessage() {
    return lastMessage;
  }

  /** The oldest send that is not known to have succeeded or failed, or was flushed. */
  public @Nullable Request unfinishedSend() {
    return unfinishedSend;
  }

  /** The oldest receive that no message is known to have filled. */
  public @Nullable Request unusedReceive() {
    return unusedReceive;
  }

  public long receivesPosted() {
    return receivesPosted;
  }

  public long receivesUsed() {
    return receivesUsed;
  }

  public long deepestSends() {
    return deepestSends;
  }

  public long deepestReceives() {
    return deepestReceives;
  }

  /** The first post that failed. */
  public @Nullable Refusal refusal() {
    return refusal;
  }

  public long refusals() {
    return refusals;
  }

  /** Whether the queue that refused a request took one after its last refusal. */
  public boolean recoveredFromRefusal() {
    return postedSinceRefusal;
  }

  void loseCount() {
    counted = false;
  }

  void refused(Sighting post, WorkQueue queue) {
    refusals++;
    postedSinceRefusal = false;
    if (refusal == null) {
      refusal = new Refusal(post, queue.depth(), queue.unsignaled(), counted);
    }
  }

  /** On a reliable connection the n-th message fills the n-th receive, so both get that number. */
  void posted(Request request, boolean reliable) {
    if (refusal != null) {
      postedSinceRefusal |= refusal.post().event().is(PostSend.TYPE) == request.isSend();
    }
    long message = 0;
    if (request.isSend()) {
      firstSend = firstSend == null ? request : firstSend;
      deepestSends = Math.max(deepestSends, request.depth());
      message = request.needsReceive() ? ++messagesSent : 0;
    } else {
      deepestReceives = Math.max(deepestReceives, request.depth());
      message = ++receivesPosted;
    }
    request.message(counted && reliable ? message : 0);
  }

  /** A shared queue's receive gets its number from the order of completions. */
  void claimed(Request receive, boolean reliable) {
    receive.message(counted && reliable ? receivesUsed + 1 : 0);
  }

  void finished(Request request) {
    if (request.post() == null || request.outcome() == Request.Outcome.REFUSED) {
      return;
    }
    if (request.isSend()) {
      finishedSend(request);
    } else if (request.succeeded()) {
      receivesUsed++;

    } else {
      unusedReceive = older(unusedReceive, request);
    }
  }

  private void finishedSend(Request send) {
    Sighting completion = send.completion();
    send.waitedSince(Math.max(lastSendPolled, requireNonNull(send.post()).event().time()));
    if (!send.succeeded()) {
      if (completion == null || Objects.equals(send.status(), Status.FLUSHED)) {
        unfinishedSend = older(unfinishedSend, send);
      }
    } else if (!send.isLocal()) {
      successes++;
      longestSuccess = Math.max(longestSuccess, Objects.requireNonNullElse(send.length(), 0L));
      if (completion != null && send.isCertain()) {
        lastSendPolled = completion.event().time();
        firstSuccess = firstSuccess == null ? send : firstSuccess;
        lastSuccess = send;
        lastMessage = send.needsReceive() ? send : lastMessage;
      }
    }
  }

  private static Request older(@Nullable Request known, Request other) {
    return known != null && known.place() <= other.place() ? known : other;
  }
}
