package io.verbscope.verbs;

import static java.util.Objects.requireNonNull;

import io.verbscope.verbs.internal.IbvQpAttr;
import org.jspecify.annotations.Nullable;

/** The way to a peer's port: {@code struct ibv_ah_attr}. */
public final class Route {
  private final int port;
  private int lid;
  private @Nullable Gid gid;
  private int sourceGidIndex;
  private int hopLimit = 64;
  private int trafficClass;
  private int serviceLevel;

  /** A route out of this local port. RoCE needs {@link #toGid}; InfiniBand needs {@link #toLid}. */
  public Route(int port) {
    this.port = Device.checkPort(port);
  }

  public Route toLid(int destination) {
    lid = Constants.inRange("LID", destination, 0, 0xffff);
    return this;
  }

  public Route toGid(Gid destination, int sourceGidIndex) {
    this.sourceGidIndex = Constants.inRange("sourceGidIndex", sourceGidIndex, 0, 255);
    gid = requireNonNull(destination);
    return this;
  }

  /** 64 unless set. */
  public Route hopLimit(int hops) {
    hopLimit = Constants.inRange("hopLimit", hops, 0, 255);
    return this;
  }

  public Route trafficClass(int value) {
    trafficClass = Constants.inRange("trafficClass", value, 0, 255);
    return this;
  }

  public Route serviceLevel(int level) {
    serviceLevel = Constants.inRange("serviceLevel", level, 0, 15);
    return this;
  }

  void writeTo(long qpAttributes) {
    IbvQpAttr.AH_PORT_NUM.set(qpAttributes, port);
    IbvQpAttr.DLID.set(qpAttributes, lid);
    IbvQpAttr.SL.set(qpAttributes, serviceLevel);
    if (gid != null) {
      IbvQpAttr.IS_GLOBAL.set(qpAttributes, 1);
      IbvQpAttr.DGID.set(qpAttributes, gid.bytes());
      IbvQpAttr.SGID_INDEX.set(qpAttributes, sourceGidIndex);
      IbvQpAttr.HOP_LIMIT.set(qpAttributes, hopLimit);
      IbvQpAttr.TRAFFIC_CLASS.set(qpAttributes, trafficClass);
    }
  }
}
