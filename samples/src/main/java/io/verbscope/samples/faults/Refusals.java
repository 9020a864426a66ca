package io.verbscope.samples.faults;

import static io.verbscope.samples.faults.Scenario.connected;
import static io.verbscope.verbs.CompletionStatus.LOC_PROT_ERR;
import static io.verbscope.verbs.CompletionStatus.LOC_QP_OP_ERR;
import static io.verbscope.verbs.CompletionStatus.REM_ACCESS_ERR;
import static io.verbscope.verbs.CompletionStatus.REM_INV_REQ_ERR;
import static io.verbscope.verbs.CompletionStatus.REM_OP_ERR;

import io.verbscope.verbs.Access;
import io.verbscope.verbs.MemoryRegion;
import io.verbscope.verbs.Mtu;
import io.verbscope.verbs.ProtectionDomain;
import io.verbscope.verbs.SendRequest;
import java.io.IOException;
import java.util.List;

/** Requests that one end or the other refuses. */
final class Refusals {
  private Refusals() {}

  static List<Scenario> all() {
    return List.of(
        Scenario.ofBoth("rkey-deregistered", Refusals::readAgainLater, Refusals::evict),
        Scenario.ofClient("rkey-unknown", _ -> {}, Refusals::swapTheKeysBytes),
        Scenario.ofClient("out-of-bounds", _ -> {}, Refusals::readPastTheEnd),
        new Scenario(
            "missing-access-flag",
            connected(_ -> {}, Refusals::readInVain),
            connected(
                settings ->
                    settings.regionAccess = new Access[] {Access.LOCAL_WRITE, Access.REMOTE_WRITE},
                _ -> {})),
        Scenario.ofBoth("wrong-pd", Refusals::readWhatIsShared, Refusals::shareFromAnotherDomain),
        Scenario.ofBoth("receive-too-small", Refusals::sendTooMuch, Refusals::offerTooLittle),
        new Scenario(
            "mtu-mismatch",
            connected(_ -> {}, end -> end.perform(end.write(1024), REM_INV_REQ_ERR)),
            connected(settings -> settings.mtu = Mtu.MTU_256, _ -> {})),
        new Scenario(
            "read-depth",
            connected(_ -> {}, end -> end.perform(end.read(End.SMALL), REM_INV_REQ_ERR)),
            connected(settings -> settings.incomingReads = 0, _ -> {})),
        Scenario.ofClient("lkey-deregistered", _ -> {}, Refusals::reuseAfterFree),
        Scenario.ofClient("lkey-out-of-bounds", _ -> {}, Refusals::overrunTheBuffer));
  }

  private static void readInVain(End end) throws Exception {
    end.perform(end.read(End.SMALL), REM_ACCESS_ERR);
  }

  private static void readAgainLater(End end) throws Exception {
    end.perform(end.read(End.SMALL));
    end.stage.meet();
    end.stage.meet();
    readInVain(end);
  }

  private static void evict(End end) throws IOException {
    end.stage.meet();
    end.region.close();
    end.stage.meet();
  }

  private static void swapTheKeysBytes(End end) throws Exception {
    end.peersKey = Integer.reverseBytes(end.peersKey);
    readInVain(end);
  }

  private static void readPastTheEnd(End end) throws Exception {
    end.peersAddress += End.REGION_BYTES - End.SMALL / 2;
    readInVain(end);
  }

  private static void readWhatIsShared(End end) throws Exception {
    end.share(end.region);
    readInVain(end);
    end.stage.meet();
  }

  private static void shareFromAnotherDomain(End end) throws IOException {
    try (ProtectionDomain other = end.stage.device.allocateProtectionDomain();
        MemoryRegion region = other.allocate(End.SMALL, Access.REMOTE_READ)) {
      end.share(region);
      end.stage.meet();
    }
  }

  // Soft-RoCE's statuses. Hardware gives REM_INV_REQ_ERR and LOC_LEN_ERR.
  private static void sendTooMuch(End end) throws Exception {
    end.stage.meet();
    end.perform(end.send(200), REM_OP_ERR);
  }

  private static void offerTooLittle(End end) throws Exception {
    end.receive(End.SMALL);
    end.stage.meet();
    end.expect(LOC_QP_OP_ERR);
  }

  private static void reuseAfterFree(End end) throws Exception {
    SendRequest prepared = end.write(End.SMALL);
    end.perform(prepared);
    end.region.close();
    // Hardware gives LOC_PROT_ERR.
    end.perform(prepared, LOC_QP_OP_ERR);
  }

  private static void overrunTheBuffer(End end) throws Exception {
    Unchecked.write(end, end.region.address() + End.REGION_BYTES - End.SMALL / 2, 0);
    end.expect(LOC_PROT_ERR);
  }
}
