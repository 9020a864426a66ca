package io.verbscope.wire;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * The layouts of the InfiniBand specification, and of what carries them. Each lists its fields in
 * order, as {@code name:bits}. An {@code x} marks one that is read in hexadecimal, an {@code a} an
 * address, and a dash what is reserved or private.
 */
public enum Header {
  VLAN("priority:3 drop_eligible:1 id:12"),
  IPV4(
      "version:4 header_words:4 dscp:6 ecn:2 length:16 id:16x flags:3 fragment:13 ttl:8 protocol:8"
          + " checksum:16x source:32a destination:32a"),
  IPV6(
      "version:4 dscp:6 ecn:2 flow_label:20 length:16 next_header:8 hop_limit:8 source:128a"
          + " destination:128a"),
  UDP("source_port:16 dest_port:16 length:16 checksum:16x"),
  GRE("has_checksum:1 has_routing:1 has_key:1 has_sequence:1 -:9 version:3 protocol:16x"),
  GRE_CHECKSUM("checksum:16x -:16"),
  GRE_KEY("key:32x"),
  GRE_SEQUENCE("number:32"),
  ERSPAN_2("version:4 vlan:12 cos:3 encapsulation:2 truncated:1 session:10 -:12 index:20"),
  ERSPAN_3(
      "version:4 vlan:12 cos:3 bad_frame:2 truncated:1 session:10 timestamp:32 group_tag:16 -:1"
          + " frame_type:5 hardware:6 egress:1 granularity:2 has_platform:1"),
  VXLAN("flags:16x -:16 vni:24 -:8"),
  PFC(
      "opcode:16x -:8 priorities:8x quanta_0:16 quanta_1:16 quanta_2:16 quanta_3:16 quanta_4:16"
          + " quanta_5:16 quanta_6:16 quanta_7:16"),
  LRH(
      "virtual_lane:4 version:4 service_level:4 -:2 next_header:2 dest_lid:16 -:5 words:11"
          + " source_lid:16"),
  GRH(
      "version:4 traffic_class:8 flow_label:20 length:16 next_header:8 hop_limit:8 source:128a"
          + " destination:128a"),
  BTH(
      "opcode:8 solicited:1 migrated:1 pad:2 version:4 pkey:16x fecn:1 becn:1 -:6 dest_qp:24"
          + " ack_request:1 reserved:7 psn:24"),
  DETH("qkey:32x -:8 source_qp:24"),
  XRCETH("-:8 srq:24"),
  RETH("address:64x rkey:32x length:32"),
  ATOMIC_ETH("address:64x rkey:32x swap_add:64 compare:64"),
  AETH("syndrome:8x msn:24"),
  ATOMIC_ACK_ETH("original:64"),
  IMMEDIATE("data:32x"),
  IETH("rkey:32x"),
  CNP("-:128"),
  MAD(
      "base_version:8 class:8x class_version:8 method:8x status:16x class_specific:16x"
          + " transaction:64x attribute:16x -:16 modifier:32x"),
  SMP("mkey:64x directed_source_lid:16 directed_dest_lid:16 -:224"),
  SM_INFO("guid:64x sm_key:64x activity:32 priority:4 state:4"),
  SA("-:96 sm_key:64x attribute_offset:16 -:16 component_mask:64x"),
  PATH_RECORD(
      """
      service_id:64x dest_gid:128a source_gid:128a dest_lid:16 source_lid:16 raw_traffic:1 -:3
      flow_label:20 hop_limit:8 traffic_class:8 reversible:1 paths:7 pkey:16x qos_class:12
      service_level:4 mtu_selector:2 mtu:6 rate_selector:2 rate:6 lifetime_selector:2 lifetime:6
      preference:8 -:48
      """),
  MC_MEMBER_RECORD(
      """
      mgid:128a port_gid:128a qkey:32x mlid:16 mtu_selector:2 mtu:6 traffic_class:8 pkey:16x
      rate_selector:2 rate:6 lifetime_selector:2 lifetime:6 service_level:4 flow_label:20
      hop_limit:8 scope:4 join_state:4 proxy_join:1 -:23
      """),
  CM_REQ(
      """
      local_id:32x -:32 service_id:64x ca_guid:64x -:32 qkey:32x qp:24 responder_resources:8
      eecn:24 initiator_depth:8 remote_eecn:24 remote_timeout:5 transport:2 flow_control:1
      first_psn:24 local_timeout:5 retry_count:3 pkey:16x mtu:4 rdc_exists:1 rnr_retry_count:3
      cm_retries:4 srq:1 extended_transport:3
      """),
  PRIMARY_PATH(Layouts.PATH),
  ALTERNATE_PATH(Layouts.PATH),
  IP_CM_V4("major:4 minor:4 ip_version:4 -:4 source_port:16 -:96 source:32a -:96 destination:32a"),
  IP_CM_V6("major:4 minor:4 ip_version:4 -:4 source_port:16 source:128a destination:128a"),
  CM_MRA("local_id:32x remote_id:32x message:2 -:6 timeout:5 -:3"),
  CM_REJ("local_id:32x remote_id:32x message:2 -:6 info_length:7 -:1 reason:16"),
  CM_REP(
      """
      local_id:32x remote_id:32x qkey:32x qp:24 -:8 eecn:24 -:8 first_psn:24 -:8
      responder_resources:8 initiator_depth:8 ack_delay:5 failover:2 flow_control:1
      rnr_retry_count:3 srq:1 -:4 ca_guid:64x
      """),
  CM_RTU("local_id:32x remote_id:32x"),
  CM_DREQ("local_id:32x remote_id:32x remote_qp:24 -:8"),
  CM_DREP("local_id:32x remote_id:32x"),
  CM_SIDR_REQ("request_id:32x pkey:16x -:16 service_id:64x"),
  CM_SIDR_REP("request_id:32x status:8 info_length:8 -:16 qp:24 -:8 service_id:64x qkey:32x");

  private static final class Layouts {
    static final String PATH =
        """
        local_lid:16 remote_lid:16 local_gid:128a remote_gid:128a flow_label:20 -:6 rate:6
        traffic_class:8 hop_limit:8 service_level:4 subnet_local:1 -:3 ack_timeout:5 -:3
        """;
  }

  @SuppressWarnings("ImmutableEnumChecker") // It is never changed once it is filled.
  private final Map<String, Bits> fields = new LinkedHashMap<>();

  private final int size;

  Header(String layout) {
    int offset = 0;
    for (String item : layout.replace('\n', ' ').strip().split(" ", -1)) {
      String name = item.substring(0, item.indexOf(':'));
      Bits.Kind kind =
          item.endsWith("x")
              ? Bits.Kind.HEX
              : item.endsWith("a") ? Bits.Kind.ADDRESS : Bits.Kind.NUMBER;
      int width =
          Integer.parseInt(
              item, name.length() + 1, item.length() - (kind == Bits.Kind.NUMBER ? 0 : 1), 10);
      if (!name.equals("-")) {
        fields.put(name, new Bits(this, name, offset, width, kind));
      }
      offset += width;
    }
    size = offset / Byte.SIZE;
  }

  /** In bytes. */
  public int size() {
    return size;
  }

  public Collection<Bits> fields() {
    return Collections.unmodifiableCollection(fields.values());
  }

  public Bits field(String name) {
    return requireNonNull(fields.get(name), name);
  }

  /** As JSON has it. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
