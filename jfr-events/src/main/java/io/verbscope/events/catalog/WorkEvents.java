package io.verbscope.events.catalog;

import io.verbscope.events.Declaration;
import io.verbscope.events.EventType;
import io.verbscope.events.EventType.Kind;
import io.verbscope.events.Field;
import io.verbscope.events.Format;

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
    public static final Field IMMEDIATE = D.key("immediate", "Immediate Data");
    public static final Field INVALIDATE_RKEY = D.key("invalidate_rkey", "Key to Invalidate");
    public static final Field COMPARE_ADD = D.number("compare_add", "Compare or Add");
    public static final Field SWAP = D.number("swap", "Swap");
    public static final Field AH = D.pointer("ah", "Address Handle");
    public static final Field DEST_QP = D.number("dest_qp", "Destination Queue Pair");
    public static final Field QKEY = D.key("qkey", "Q_Key");
    public static final Field MW = D.pointer("mw", "Memory Window");
    public static final Field WINDOW_RKEY = D.key("window_rkey", "Window Key");
    public static final Field WINDOW_ADDRESS = D.pointer("window_address", "Window Address");
    public static final Field WINDOW_LENGTH = D.size("window_length", "Window Length");
    public static final Field WINDOW_ACCESS =
        D.bits("window_access", "Window Access", Vocabulary.ACCESS);
    public static final EventType TYPE =
        D.type(
            "Post Send",
            CATEGORY,
            "One request of a posted chain; if the call failed, the last one is the one refused");
    public static final EventType IN_BATCH =
        TYPE.variant(
            84,
            "PostBatch",
            "ibv_wr_complete",
            "Post in Batch",
            "One request built with ibv_wr_*, timed from ibv_wr_start; if the call failed, none was"
                + " posted");
    public static final EventType BINDING =
        TYPE.variant(
            85,
            "BindWindow",
            "ibv_bind_mw",
            "Bind Memory Window",
            "A request to bind a type 1 window");

    private PostSend() {}
  }

  public static final class PostReceive {
    private static final Declaration D = Declaration.dataCall(81, "PostReceive", "ibv_post_recv");
    public static final RequestFields REQUEST = RequestFields.declareIn(D);
    public static final Field SRQ = D.pointer("srq", "Shared Receive Queue");
    public static final EventType TYPE =
        D.type(
            "Post Receive",
            CATEGORY,
            "One receive of a posted chain; if the call failed, the last one is the one refused");
    public static final EventType SHARED =
        TYPE.variant(
            86,
            "PostSharedReceive",
            "ibv_post_srq_recv",
            "Post Shared Receive",
            "One receive of a chain posted to a shared queue");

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
    public static final Field IMMEDIATE = D.key("immediate", "Immediate Data");
    public static final Field INVALIDATED_RKEY = D.key("invalidated_rkey", "Invalidated Key");
    public static final Field SOURCE_QP = D.number("source_qp", "Source Queue Pair");
    public static final Field POST = D.field("post", "Failed Request", Format.RECORD);
    public static final EventType TYPE =
        D.type(
            "Completion",
            CATEGORY,
            "One polled completion, stamped when the poll returned; an error has no opcode or"
                + " length");
    public static final EventType FIRST =
        TYPE.variant(
            87,
            "StartPoll",
            "ibv_start_poll",
            "Start Poll",
            "The first completion of an extended poll, with the fields that its queue reports");
    public static final EventType NEXT =
        TYPE.variant(
            88,
            "NextPoll",
            "ibv_next_poll",
            "Next Poll",
            "A further completion of an extended poll");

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

  public static final class AbortBatch {
    private static final Declaration D = Declaration.dataCall(89, "AbortBatch", "ibv_wr_abort");
    public static final Field QP = D.pointer("qp", "Queue Pair");
    public static final Field REQUESTS = D.number("requests", "Requests");
    public static final EventType TYPE =
        D.type("Abort Batch", CATEGORY, "Requests built with ibv_wr_* were discarded");

    private AbortBatch() {}
  }
}
