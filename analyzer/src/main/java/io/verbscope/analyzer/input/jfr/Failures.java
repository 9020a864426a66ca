package io.verbscope.analyzer.input.jfr;

import io.verbscope.events.Event;
import io.verbscope.events.Field;
import io.verbscope.events.FieldText;
import io.verbscope.events.catalog.CmEvents.GetCmEvent;
import io.verbscope.events.catalog.NotificationEvents.GetAsyncEvent;
import io.verbscope.events.catalog.ResolutionEvents.AddressResolution;
import io.verbscope.events.catalog.ResolutionEvents.RouteResolution;
import io.verbscope.events.catalog.UcxConnectionEvents.EndpointError;
import io.verbscope.events.catalog.UcxWorkEvents.UcpRequest;
import java.util.Objects;
import java.util.Set;

/** JFR has no mark on a control-path failure, so it is told from the fields as the agent does. */
final class Failures {
  private static final Set<String> CM_ERRORS =
      Set.of(
          "ADDR_ERROR",
          "ROUTE_ERROR",
          "CONNECT_ERROR",
          "UNREACHABLE",
          "REJECTED",
          "DEVICE_REMOVAL",
          "MULTICAST_ERROR");
  private static final Set<String> ASYNC_ERRORS =
      Set.of(
          "CQ_ERR",
          "QP_FATAL",
          "QP_REQ_ERR",
          "QP_ACCESS_ERR",
          "PATH_MIG_ERR",
          "DEVICE_FATAL",
          "PORT_ERR",
          "SRQ_ERR",
          "WQ_FATAL");

  private Failures() {}

  static boolean isOne(Event event) {
    if (event.is(UcpRequest.CLOSE)) {
      return isNotZero(event, UcpRequest.STATUS);
    }
    if (event.type().isCall() && !Objects.equals(event.find(Field.ERRNO), 0L)) {
      return true;
    }
    return event.is(EndpointError.TYPE)
        || (event.is(GetCmEvent.TYPE) && isAmong(event, GetCmEvent.EVENT_TYPE, CM_ERRORS))
        || (event.is(GetAsyncEvent.TYPE) && isAmong(event, GetAsyncEvent.EVENT_TYPE, ASYNC_ERRORS))
        || (event.is(AddressResolution.TYPE) && isNotZero(event, AddressResolution.STATUS))
        || (event.is(RouteResolution.TYPE) && isNotZero(event, RouteResolution.STATUS));
  }

  private static boolean isNotZero(Event event, Field status) {
    return event.has(status) && event.get(status) != 0;
  }

  private static boolean isAmong(Event event, Field code, Set<String> names) {
    return event.has(code) && names.contains(FieldText.of(event, code));
  }
}
