package io.verbscope.events.catalog;

import io.verbscope.events.Declaration;
import io.verbscope.events.EventType;
import io.verbscope.events.EventType.Kind;
import io.verbscope.events.Field;

/** The data path: a record for each work request and each completion. */
public final class WorkEvents {
  private static final String CATEGORY = "Data Path";

  private WorkEvents() {}

  public static final class PostSend {
    private static final Declaration D = Declaration.dataCall(80, "PostSend", "ibv_post_send");
    public static final RequestFields REQUEST = RequestFields.declareIn(D);
    public static final Field OPCODE = D.code("opcode", "Opcode", Vocabulary.SEND_OPCODE);
    public static final Field FLAGS = D.bits("flags", "Flags", Vocabulary.SEND_FLAGS);
    public static final Field REMOTE_ADDRESS = D.pointer("remote_address", "Remote Address");
    public static final Field RKEY = D.key("rkey", "Remote Key");
    public static final EventType TYPE =
        D.type(
            "Post Send",
            CATEGORY,
            "One request of a posted chain; if the call failed, the last one is the one refused");

    private PostSend() {}
  }

  public static final class PostReceive {
    private static final Declaration D = Declaration.dataCall(81, "PostReceive", "ibv_post_recv");
    public static final RequestFields REQUEST = RequestFields.declareIn(D);
    public static final EventType TYPE =
        D.type(
            "Post Receive",
            CATEGORY,
            "One receive of a posted chain; if the call failed, the last one is the one refused");

    private PostReceive() {}
  }

  public static final class Completion {
    private static final Declaration D = Declaration.dataCall(82, "Completion", "ibv_poll_cq");
    public static final Field CQ = D.pointer("cq", "Completion Queue");
    public static final Field QP_NUM = D.number("qp_num", "Queue Pair Number");
    public static final Field WR_ID = D.number("wr_id", "Request Id");
    public static final Field STATUS = D.code("status", "Status", Vocabulary.COMPLETION_STATUS);
    public static final Field VENDOR_ERR = D.key("vendor_err", "Vendor Error");
    public static final Field OPCODE = D.code("opcode", "Opcode", Vocabulary.COMPLETION_OPCODE);
    public static final Field LENGTH = D.size("length", "Length");
    public static final Field FLAGS = D.bits("flags", "Flags", Vocabulary.COMPLETION_FLAGS);
    public static final EventType TYPE =
        D.type(
            "Completion",
            CATEGORY,
            "One polled completion, stamped when the poll returned; an error has no opcode or"
                + " length");

    private Completion() {}
  }

  public static final class EmptyPolls {
    private static final Declaration D = Declaration.event(83, "EmptyPolls", Kind.STREAM);
    public static final Field COUNT = D.number("count", "Count");
    public static final EventType TYPE =
        D.type(
            "Empty Polls",
            CATEGORY,
            "How many polls of one thread found nothing since the last such record");

    private EmptyPolls() {}
  }
}
