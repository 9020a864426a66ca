package io.verbscope.journal.retention;

import io.verbscope.events.Event;
import io.verbscope.events.catalog.QueueEvents.CreateQp;
import io.verbscope.events.catalog.QueueEvents.DestroyQp;
import io.verbscope.events.catalog.RecorderEvents.Gap;
import io.verbscope.events.catalog.RecorderEvents.SendsDone;
import io.verbscope.events.catalog.Vocabulary;
import io.verbscope.events.catalog.WorkEvents.Completion;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Counts each queue pair's unfinished sends, and says now and then that there are none. Without
 * that, a completion after a hole could always be that of a removed request with the same id.
 */
final class SendLedger {
  private static final long SIGNALED = Vocabulary.SEND_FLAGS.valueOf("SIGNALED");
  private static final long RECEIVE_BIT = Vocabulary.COMPLETION_OPCODE.valueOf("RECV");
  private static final int BUCKETS = 1 << 12;
  private static final int MOST_ACCOUNTS = 1 << 16;

  private static final class Account {
    final long qp;
    final long number;
    final long cq;
    final long created;
    final boolean signalsAll;
    @Nullable Account next;
    long awaited;
    long lastCompletion = Long.MIN_VALUE;
    boolean endsUnsignaled;
    // Nothing can have been removed before the first stretch.
    long toldInStretch;

    Account(Event creation) {
      qp = creation.get(CreateQp.QP);
      number = creation.get(CreateQp.QP_NUM);
      cq = creation.get(CreateQp.SEND_CQ);
      created = creation.time();
      signalsAll = creation.get(CreateQp.SIGNAL_ALL) != 0;
    }
  }

  // Chained by hand, since a map would box a key for every record.
  private final @Nullable Account[] buckets = new Account[BUCKETS];
  private final Event done = new Event(SendsDone.TYPE);
  private int accounts;

  /** Returns the record that is due before this one, if any. */
  @Nullable Event accept(Event event, long stretch) {
    if (event.is(PostSend.TYPE)) {
      return accounts > 0 && event.has(PostSend.REQUEST.qpNum()) ? posted(event, stretch) : null;
    }
    if (event.is(Completion.TYPE)) {
      completed(event);
    } else if (event.is(CreateQp.TYPE)) {
      created(event);
    } else if (event.is(DestroyQp.TYPE) && event.flags() == 0 && event.has(DestroyQp.QP_NUM)) {
      Account account = ofHandle(event.get(DestroyQp.QP_NUM), event.get(DestroyQp.QP));
      if (account != null && account.created < event.time()) {
        close(account);
      }
    } else if (event.is(Gap.TYPE) && accounts > 0) {
      Arrays.fill(buckets, null);
      accounts = 0;
    }
    return null;
  }

  private void created(Event call) {
    boolean isKnown =
        call.flags() == 0
            && call.type().isCall()
            && call.has(CreateQp.SEND_CQ)
            && call.has(CreateQp.SIGNAL_ALL);
    if (isKnown && accounts < MOST_ACCOUNTS) {
      Account account = new Account(call);
      account.next = buckets[bucketOf(account.number)];
      buckets[bucketOf(account.number)] = account;
      accounts++;
    }
  }

  private @Nullable Event posted(Event post, long stretch) {
    Account account = ofHandle(post.get(PostSend.REQUEST.qpNum()), post.get(PostSend.REQUEST.qp()));
    if (account == null || post.time() < account.created) {
      return null;
    }
    if (!post.has(PostSend.REQUEST.accepted()) || !post.has(PostSend.FLAGS)) {
      close(account);
      return null;
    }
    boolean isDue =
        account.toldInStretch < stretch
            && account.awaited == 0
            && !account.endsUnsignaled
            && account.lastCompletion < post.time();
    if (post.get(PostSend.REQUEST.accepted()) != 0) {
      account.endsUnsignaled = !account.signalsAll && (post.get(PostSend.FLAGS) & SIGNALED) == 0;
      account.awaited += account.endsUnsignaled ? 0 : 1;
    }
    if (!isDue) {
      return null;
    }
    account.toldInStretch = stretch;
    done.reset(post.time(), 0).threadId(post.threadId());
    return done.set(SendsDone.QP, account.qp).set(SendsDone.QP_NUM, account.number);
  }

  // One that names no queue pair is not counted, so its sender never seems done.
  private void completed(Event completion) {
    if (!completion.has(Completion.OPCODE)
        || !completion.has(Completion.QP_NUM)
        || (completion.get(Completion.OPCODE) & RECEIVE_BIT) != 0) {
      return;
    }
    long number = completion.get(Completion.QP_NUM);
    for (Account account = buckets[bucketOf(number)]; account != null; account = account.next) {
      if (account.number == number && account.cq == completion.get(Completion.CQ)) {
        if (completion.time() > account.created) {
          account.awaited--;
          account.lastCompletion = Math.max(account.lastCompletion, completion.time());
        }
        return;
      }
    }
  }

  private @Nullable Account ofHandle(long number, long qp) {
    Account account = buckets[bucketOf(number)];
    while (account != null && (account.number != number || account.qp != qp)) {
      account = account.next;
    }
    return account;
  }

  @SuppressWarnings("ReferenceEquality")
  private void close(Account closed) {
    int bucket = bucketOf(closed.number);
    if (buckets[bucket] == closed) {
      buckets[bucket] = closed.next;
    }
    for (Account account = buckets[bucket]; account != null; account = account.next) {
      account.next = account.next == closed ? closed.next : account.next;
    }
    accounts--;
  }

  private static int bucketOf(long number) {
    return (int) number & (BUCKETS - 1);
  }
}
