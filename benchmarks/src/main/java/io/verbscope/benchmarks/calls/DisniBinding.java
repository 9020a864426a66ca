package io.verbscope.benchmarks.calls;

import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.IbvSge;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.SVCPollCq;
import com.ibm.disni.verbs.SVCPostSend;
import com.ibm.disni.verbs.impl.NatIbvCQ;
import com.ibm.disni.verbs.impl.NatIbvContext;
import com.ibm.disni.verbs.impl.NatIbvQP;
import com.ibm.disni.verbs.impl.NativeDispatcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.stream.Stream;

/**
 * DiSNI's stateful calls. It makes queue pairs only through librdmacm, so it is handed the
 * double's.
 */
final class DisniBinding implements Binding {
  private final SVCPostSend post;
  private final SVCPostSend.SendWRMod request;
  private final SVCPollCq poll;

  DisniBinding() throws IOException, ReflectiveOperationException {
    RawAddresses addresses = new RawAddresses();
    Constructor<NativeDispatcher> hidden = NativeDispatcher.class.getDeclaredConstructor();
    hidden.setAccessible(true);
    NativeDispatcher dispatcher = hidden.newInstance();

    post = new NatIbvQP(addresses.qp, dispatcher).postSend(List.of(send(addresses.message)), null);
    request = post.getWrMod(0);
    IbvWC[] completions = Stream.generate(IbvWC::new).limit(POLL_CAPACITY).toArray(IbvWC[]::new);
    poll =
        new NatIbvCQ(addresses.cq, new NatIbvContext(addresses.context, dispatcher), null, 0)
            .poll(completions, POLL_CAPACITY);
  }

  @Override
  public void post(long id) {
    try {
      request.setWr_id(id);
      post.execute();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int poll() {
    try {
      return poll.execute().getPolls();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static IbvSendWR send(long message) {
    IbvSge buffer = new IbvSge();
    buffer.setAddr(message);
    buffer.setLength(MESSAGE_BYTES);
    buffer.setLkey(1);
    IbvSendWR send = new IbvSendWR();
    send.setOpcode(IbvSendWR.IBV_WR_SEND);
    send.setSend_flags(IbvSendWR.IBV_SEND_SIGNALED);
    send.getSg_list().add(buffer);
    send.setNum_sge(1);
    return send;
  }
}
