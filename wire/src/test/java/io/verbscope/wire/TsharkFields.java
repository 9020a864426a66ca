package io.verbscope.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Compares each field that tshark decodes too. */
final class TsharkFields {
  /** A header, the prefix of tshark's names, and then our name and its name for each field. */
  private static final String NAMES =
      """
      VLAN vlan. id=id priority=priority
      IPV4 ip. dscp=dsfield.dscp ecn=dsfield.ecn length=len id=id ttl=ttl checksum=checksum source=src destination=dst
      IPV6 ipv6. dscp=tclass.dscp ecn=tclass.ecn flow_label=flow length=plen hop_limit=hlim source=src destination=dst
      UDP udp. source_port=srcport dest_port=dstport length=length checksum=checksum
      GRE gre. has_checksum=flags.checksum has_key=flags.key has_sequence=flags.sequence_number version=flags.version protocol=proto
      GRE_CHECKSUM gre. checksum=checksum
      GRE_KEY gre. key=key
      GRE_SEQUENCE gre. number=sequence_number
      ERSPAN_2 erspan. version=version vlan=vlan cos=cos encapsulation=encap truncated=truncated session=spanid index=index
      ERSPAN_3 erspan. version=version vlan=vlan cos=cos bad_frame=bso truncated=truncated session=spanid timestamp=timestamp group_tag=sgt frame_type=ft hardware=hw egress=direction granularity=gra has_platform=o
      VXLAN vxlan. flags=flags vni=vni
      PFC macc. opcode=opcode priorities=cbfc.enbv quanta_0=cbfc.pause_time.c0 quanta_3=cbfc.pause_time.c3 quanta_7=cbfc.pause_time.c7
      LRH infiniband.lrh. virtual_lane=vl version=lver service_level=sl next_header=lnh dest_lid=dlid words=pktlen source_lid=slid
      GRH infiniband.grh. version=ipver traffic_class=tclass flow_label=flowlabel length=paylen next_header=nxthdr hop_limit=hoplmt source=sgid destination=dgid
      BTH infiniband.bth. opcode=opcode solicited=se migrated=m pad=padcnt version=tver pkey=p_key dest_qp=destqp ack_request=a reserved=reserved7 psn=psn
      DETH infiniband.deth. qkey=q_key source_qp=srcqp
      RETH infiniband.reth. address=va rkey=r_key length=dmalen
      ATOMIC_ETH infiniband. address=reth.va rkey=reth.r_key swap_add=atomiceth.swapdt compare=atomiceth.cmpdt
      AETH infiniband.aeth. syndrome=syndrome msn=msn
      ATOMIC_ACK_ETH infiniband.atomicacketh. original=origremdt
      IMMEDIATE infiniband. data=immdt
      IETH infiniband. rkey=ieth
      MAD infiniband.mad. base_version=baseversion class=mgmtclass class_version=classversion method=method status=status class_specific=classspecific transaction=transactionid attribute=attributeid modifier=attributemodifier
      SMP infiniband. mkey=smplid.mkey directed_source_lid=smpdirected.drslid directed_dest_lid=smpdirected.drdlid
      SM_INFO infiniband.sminfo. guid=guid sm_key=sm_key activity=actcount priority=priority state=smstate
      SA infiniband.sa. sm_key=smkey attribute_offset=attributeoffset component_mask=componentmask
      PATH_RECORD infiniband.pathrecord. dest_gid=dgid source_gid=sgid dest_lid=dlid source_lid=slid raw_traffic=rawtraffic flow_label=flowlabel hop_limit=hoplimit traffic_class=tclass reversible=reversible paths=numbpath pkey=p_key service_level=sl mtu_selector=mtuselector mtu=mtu rate_selector=rateselector rate=rate lifetime_selector=packetlifetimeselector lifetime=packetlifetime preference=preference
      MC_MEMBER_RECORD infiniband.mcmemberrecord. mgid=mgid port_gid=portgid qkey=q_key mlid=mlid mtu_selector=mtuselector mtu=mtu traffic_class=tclass pkey=p_key rate_selector=rateselector rate=rate lifetime_selector=packetlifetimeselector lifetime=packetlifetime service_level=sl flow_label=flowlabel hop_limit=hoplimit scope=scope join_state=joinstate proxy_join=proxyjoin
      CM_REQ infiniband.cm. local_id=req service_id=req.serviceid ca_guid=req.localcaguid qkey=req.localqkey qp=req.localqpn responder_resources=req.responderres eecn=req.localeecn initiator_depth=req.initdepth remote_eecn=req.remoteeecn remote_timeout=req.remoteresptout transport=req.transpsvctype flow_control=req.e2eflowctrl first_psn=req.startpsn local_timeout=req.localresptout retry_count=req.retrcount pkey=req.pkey mtu=req.pppmtu rdc_exists=req.rdcexist rnr_retry_count=req.rnrretrcount cm_retries=req.maxcmretr srq=req.srq extended_transport=req.ext_transport
      PRIMARY_PATH infiniband.cm.req.prim_ local_lid=locallid remote_lid=remotelid local_gid=localgid_ipv4 remote_gid=remotegid_ipv4 flow_label=flowlabel traffic_class=tfcclass hop_limit=hoplim service_level=sl subnet_local=subnetlocal ack_timeout=localacktout
      ALTERNATE_PATH infiniband.cm.req.alt_ local_lid=locallid remote_lid=remotelid flow_label=flowlabel traffic_class=tfcclass hop_limit=hoplim service_level=sl subnet_local=subnetlocal ack_timeout=localacktout
      IP_CM_V4 infiniband.cm.req.ip_cm. major=majv minor=minv ip_version=ipv source_port=sport source=sip4 destination=dip4
      CM_REJ infiniband.cm.rej. local_id=localcommid remote_id=remotecommid message=msgrej info_length=rejinfolen reason=reason
      CM_REP infiniband.cm. local_id=rep remote_id=rep.remotecommid qkey=rep.localqkey qp=rep.localqpn eecn=rep.localeecn first_psn=rep.startpsn responder_resources=rep.respres initiator_depth=rep.initdepth ack_delay=rep.tgtackdelay failover=rep.failoveracc flow_control=rep.e2eflowctrl rnr_retry_count=rep.rnrretrcount srq=rep.srq ca_guid=rep.localcaguid
      CM_RTU infiniband.cm.rtu. local_id=localcommid remote_id=remotecommid
      CM_DREQ infiniband.cm. local_id=dreq.localcommid remote_id=dreq.remotecommid remote_qp=req.remoteqpneecn
      CM_DREP infiniband.cm.drsp. local_id=localcommid remote_id=remotecommid
      """;

  private record Pair(Header header, Bits ours, String theirs) {}

  private static final List<Pair> PAIRS =
      NAMES
          .lines()
          .map(line -> List.of(line.split(" ", -1)))
          .flatMap(TsharkFields::pairsOf)
          .toList();

  private TsharkFields() {}

  /** Checks every frame, and returns the headers that it has compared. */
  static Set<Header> assertAgrees(Path capture) throws Exception {
    List<String> names =
        Stream.concat(Stream.of("frame.time_epoch"), PAIRS.stream().map(Pair::theirs))
            .distinct()
            .toList();
    List<String> lines = Captures.tshark(capture, names, 'a');
    List<Frame> frames = Captures.framesOf(capture);
    assertThat(frames).hasSameSizeAs(lines);
    Set<Header> compared = EnumSet.noneOf(Header.class);
    for (int i = 0; i < frames.size(); i++) {
      List<String> values = List.of(lines.get(i).split("\t", -1));
      Packet packet = Packet.in(frames.get(i));
      String place = capture + " frame " + (i + 1) + " ";
      assertThat(frames.get(i).epochNanos())
          .as(place)
          .isEqualTo(Long.parseLong(values.getFirst().replace(".", "")));
      assertThat(packet != null && packet.isRdma())
          .as(place)
          .isEqualTo(!values.get(names.indexOf("infiniband.bth.opcode")).isEmpty());
      for (Pair pair : packet == null ? List.<Pair>of() : PAIRS) {
        List<Packet.Part> parts =
            Stream.concat(packet.tunnel().parts().stream(), packet.parts().stream())
                .filter(part -> part.header() == pair.header())
                .toList();
        String[] theirs = values.get(names.indexOf(pair.theirs())).split(",", -1);
        for (int nth = 0; nth < parts.size(); nth++) {
          assertSame(packet, parts.get(nth).start(), pair, theirs[nth], place + pair.theirs());
          compared.add(pair.header());
        }
      }
    }
    return compared;
  }

  private static void assertSame(Packet packet, int start, Pair pair, String theirs, String place) {
    assertThat(theirs).as(place).isNotEmpty();
    if (pair.ours().kind() == Bits.Kind.ADDRESS) {
      byte[] ours = pair.ours().bytes(packet.frame().bytes(), start);
      assertThat(ours).as(place).endsWith(InetAddress.ofLiteral(theirs).getAddress());
    } else {
      // It gives these two as bytes.
      boolean isHex =
          theirs.startsWith("0x")
              || pair.header() == Header.IMMEDIATE
              || pair.header() == Header.IETH;
      long ours = pair.ours().get(packet.frame().bytes(), start);
      long value = new BigInteger(theirs.replace("0x", ""), isHex ? 16 : 10).longValue();
      if (pair.theirs().matches("infiniband.cm.req.*flowlabel")) {
        // Wireshark 4.0 shows only the first 12 of this field's 20 bits.
        assertThat(value).as(place).isIn(ours, ours >> 8);
      } else {
        assertThat(ours).as(place).isEqualTo(value);
      }
    }
  }

  private static Stream<Pair> pairsOf(List<String> words) {
    Header header = Header.valueOf(words.getFirst());
    return words.stream()
        .skip(2)
        .map(word -> word.split("=", 2))
        .map(names -> new Pair(header, header.field(names[0]), words.get(1) + names[1]));
  }
}
