package io.verbscope.events.catalog;

import io.verbscope.events.Declaration;
import io.verbscope.events.EventType;
import io.verbscope.events.Field;

/** Calls on protection domains and memory regions. */
public final class MemoryEvents {
  private static final String CATEGORY = "Memory";

  private MemoryEvents() {}

  public static final class AllocatePd {
    private static final Declaration D = Declaration.controlCall(40, "AllocatePd", "ibv_alloc_pd");
    public static final Field CONTEXT = D.pointer("context", "Context");
    public static final Field PD = D.pointer("pd", "Protection Domain");
    public static final EventType TYPE =
        D.type("Allocate Protection Domain", CATEGORY, "A protection domain was allocated");

    private AllocatePd() {}
  }

  public static final class DeallocatePd {
    private static final Declaration D =
        Declaration.controlCall(41, "DeallocatePd", "ibv_dealloc_pd");
    public static final Field PD = D.pointer("pd", "Protection Domain");
    public static final EventType TYPE =
        D.type("Deallocate Protection Domain", CATEGORY, "A protection domain was freed");

    private DeallocatePd() {}
  }

  public static final class RegisterRegion {
    private static final Declaration D =
        Declaration.controlCall(42, "RegisterRegion", "ibv_reg_mr");
    public static final Field PD = D.pointer("pd", "Protection Domain");
    public static final Field ADDRESS = D.pointer("address", "Address");
    public static final Field LENGTH = D.size("length", "Length");
    public static final Field ACCESS = D.bits("access", "Access", Vocabulary.ACCESS);
    public static final Field MR = D.pointer("mr", "Memory Region");
    public static final Field LKEY = D.key("lkey", "Local Key");
    public static final Field RKEY = D.key("rkey", "Remote Key");
    public static final EventType TYPE =
        D.type("Register Memory Region", CATEGORY, "Memory was pinned and given its keys");

    private RegisterRegion() {}
  }

  public static final class DeregisterRegion {
    private static final Declaration D =
        Declaration.controlCall(43, "DeregisterRegion", "ibv_dereg_mr");
    public static final Field MR = D.pointer("mr", "Memory Region");
    public static final Field ADDRESS = D.pointer("address", "Address");
    public static final Field LENGTH = D.size("length", "Length");
    public static final Field LKEY = D.key("lkey", "Local Key");
    public static final Field RKEY = D.key("rkey", "Remote Key");
    public static final EventType TYPE =
        D.type("Deregister Memory Region", CATEGORY, "A region's keys stopped being valid");

    private DeregisterRegion() {}
  }
}
