package io.verbscope.events.catalog;

import io.verbscope.events.Declaration;
import io.verbscope.events.Field;
import io.verbscope.events.Format;

/**
 * The fields that every kind of posted work request has. The address and key are the first entry's.
 */
public record RequestFields(
    Field qp,
    Field qpNum,
    Field chainIndex,
    Field accepted,
    Field wrId,
    Field sgeCount,
    Field length,
    Field localAddress,
    Field lkey,
    Field scatterList) {

  // Its types go on with fields of their own, so a new field cannot be added here.
  static RequestFields declareIn(Declaration event) {
    return new RequestFields(
        event.pointer("qp", "Queue Pair"),
        event.number("qp_num", "Queue Pair Number"),
        event.number("chain_index", "Place in Chain"),
        event.field("accepted", "Accepted", Format.BOOLEAN),
        event.number("wr_id", "Request Id"),
        event.number("sge_count", "Scatter Entries"),
        event.size("length", "Length"),
        event.pointer("local_address", "Local Address"),
        event.key("lkey", "Local Key"),
        event.field("scatter_list", "Scatter List (If Several)", Format.SCATTER_LIST));
  }
}
