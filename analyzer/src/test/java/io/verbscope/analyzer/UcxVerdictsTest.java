package io.verbscope.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.analyzer.findings.Finding;
import io.verbscope.analyzer.findings.Suspect;
import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.catalog.UcxConnectionEvents.CreateEndpoint;
import io.verbscope.events.catalog.UcxConnectionEvents.EndpointError;
import io.verbscope.events.catalog.UcxSetupEvents.MapMemory;
import io.verbscope.events.catalog.UcxSetupEvents.UnmapMemory;
import io.verbscope.events.catalog.UcxSetupEvents.WorkerAddress;
import io.verbscope.events.catalog.UcxVocabulary;
import io.verbscope.events.catalog.UcxWorkEvents.UcpCompletion;
import io.verbscope.events.catalog.UcxWorkEvents.UcpRequest;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JUCX on two hosts with cards, which TCP on one machine cannot show. */
class UcxVerdictsTest {
  private static final long SECOND = 1_000_000_000;
  private static final long WORKER = 0x10;
  private static final long ENDPOINT = 0x20;
  private static final long REGION = 0x7000;
  private static final long LATER = 100 * SECOND;

  @TempDir Path out;
  private BuiltProcess client;
  private BuiltProcess server;
  private long requests;

  @BeforeEach
  void connect() throws IOException {
    server = new BuiltProcess(out, "Server", "b");
    client = new BuiltProcess(out, "Client", "a");
    Event address = server.event(WorkerAddress.TYPE).set(WorkerAddress.WORKER, WORKER);
    server.write(address.set(WorkerAddress.ADDRESS_HASH, 77));
    Event map = server.event(MapMemory.TYPE).set(MapMemory.MEMH, 1);
    server.write(map.set(MapMemory.ADDRESS, REGION).set(MapMemory.LENGTH, 4096));
    new BuiltHost(client).port("INITIAL", "ACTIVE", 4096);
    Event creation = client.at(SECOND).event(CreateEndpoint.TYPE).set(CreateEndpoint.EP, ENDPOINT);
    creation.set(CreateEndpoint.WORKER, WORKER);
    client.write(creation.set(CreateEndpoint.PEER_ADDRESS_HASH, 77));
    request(UcpRequest.GET, 64, "OK");
  }

  @ParameterizedTest
  @CsvSource({
    "10, 64, 'error: ucx-error, cause rkey-deregistered'",
    "50, 4097, 'error: ucx-error, cause out-of-bounds'",
    "50, 4096, info: ucx-error"
  })
  void aResetAfterAPutThatSucceededHereIsSetAgainstThePeersMemory(
      long unmappedAt, long length, String verdict) throws Exception {
    server.write(server.at(unmappedAt * SECOND).event(UnmapMemory.TYPE).set(UnmapMemory.MEMH, 1));
    server.at(LATER).exit();
    client.at(20 * SECOND);
    request(UcpRequest.PUT, length, "OK");
    failEndpoint("CONNECTION_RESET");

    assertThat(Verdicts.of(client, server)).containsExactly(verdict);
  }

  @Test
  void aloneAFailedGetSuspectsThePeerAndItsMemoryAndNotThePath() throws Exception {
    request(UcpRequest.GET, 64, "CONNECTION_RESET");

    assertThat(Verdicts.findingsOf(client).getFirst().suspects())
        .extracting(Suspect::cause)
        .containsExactly("peer-exited", "closed-by-peer", "rkey-deregistered", "out-of-bounds");
  }

  @ParameterizedTest
  @CsvSource({
    "UCX_TLS, all, true",
    "UCX_TLS, ^tcp, true",
    "UCX_TLS, 'srd,self', true",
    "UCX_TLS, \\rc_verbs, true",
    "UCX_TLS, ^ib, false",
    "UCX_TLS, 'tcp,sm', false",
    "UCX_NET_DEVICES, dev, true",
    "UCX_NET_DEVICES, 'other:1,dev:1', true",
    "UCX_NET_DEVICES, ^other:1, true",
    "UCX_NET_DEVICES, ^dev:1, false",
    "UCX_NET_DEVICES, other, false"
  })
  void oneOfTwoPortsIsBlamedIfTheSettingsAllowIt(String name, String value, boolean isBlamed)
      throws Exception {
    new BuiltHost(client).setting(name, value).port("other", "INITIAL", "ACTIVE", 4096);
    new BuiltHost(client.at(20 * SECOND)).port("CHANGED", "DOWN", 4096);
    client.at(25 * SECOND);
    request(UcpRequest.GET, 64, "ENDPOINT_TIMEOUT");

    Finding finding = Verdicts.findingsOf(client).getFirst();
    assertThat(finding.cause()).isEqualTo(isBlamed ? "port-down" : null);
    assertThat(String.valueOf(finding.culprit())).isEqualTo(isBlamed ? "dev:1 on a" : "null");
  }

  @ParameterizedTest
  @CsvSource({
    "CONNECTION_RESET, 59, 'error: ucx-error, cause peer-exited (likely)'",
    "ENDPOINT_TIMEOUT, 30, 'error: ucx-error, cause peer-exited (likely)'",
    "CONNECTION_RESET, 30, info: ucx-error",
    "ENDPOINT_TIMEOUT, 5, info: ucx-error",
    "ENDPOINT_TIMEOUT, 70, info: ucx-error"
  })
  void aRecordingThatStopsIsAKillOnlyIfThatFitsTheFailure(
      String status, long lastSecond, String verdict) throws Exception {
    new BuiltHost(server.at(lastSecond * SECOND)).heartbeat();
    client.at(60 * SECOND);
    failEndpoint(status);

    assertThat(Verdicts.of(client, server)).containsExactly(verdict);
  }

  @Test
  void aPeersExitIsNothingWithOnlyAReceivePostedAhead() throws Exception {
    server.at(59 * SECOND).exit();
    client.at(60 * SECOND);
    request(UcpRequest.STREAM_RECEIVE, 64, "CONNECTION_RESET");
    failEndpoint("CONNECTION_RESET");

    assertThat(Verdicts.of(client, server)).isEmpty();
  }

  private void request(EventType type, long length, String outcome) {
    Event post = client.event(type).set(UcpRequest.REQUEST, ++requests);
    post.set(UcpRequest.EP, ENDPOINT).set(UcpRequest.LENGTH, length);
    client.write(post.set(UcpRequest.REMOTE_ADDRESS, REGION));
    Event end = client.event(UcpCompletion.TYPE).set(UcpCompletion.REQUEST, requests);
    end.flags(outcome.equals("OK") ? 0 : Event.FAILED);
    client.write(end.set(UcpCompletion.STATUS, UcxVocabulary.STATUS.valueOf(outcome)));
  }

  private void failEndpoint(String status) {
    Event error = client.event(EndpointError.TYPE).set(EndpointError.EP, ENDPOINT);
    client.write(error.set(EndpointError.STATUS, UcxVocabulary.STATUS.valueOf(status)));
  }
}
