package io.verbscope.lab.apps;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbscope.samples.Multicast;
import io.verbscope.samples.PingPong;
import io.verbscope.samples.RegionClient;
import io.verbscope.samples.RegionServer;
import io.verbscope.samples.RpingClient;
import io.verbscope.samples.RpingServer;
import io.verbscope.samples.disni.DisniRead;
import io.verbscope.samples.ffm.FfmRead;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/**
 * Runs each sample against the rdma-core program that it talks to, or against its other half, all
 * in one JVM, and prints what both said.
 */
public final class Interop {
  private static final PrintStream OUT = System.out;
  private static final ByteArrayOutputStream SAID = new ByteArrayOutputStream();

  private Interop() {}

  public static void main(String[] args) throws Throwable {
    System.setOut(new PrintStream(SAID, true, UTF_8));
    Process server = start("rping -s -a 192.0.2.1 -p 7174 -v");
    until(() -> outputOf(start("rdma res show cm_id")).contains("LISTEN"));
    RpingClient.main(words("192.0.2.1 7174 3"));
    report("rping client", server);

    javaListens(
        "rping server",
        () -> RpingServer.main(words("192.0.2.1 7175")),
        "rping -c -a 192.0.2.1 -p 7175 -C 3 -S 40 -V -v");
    for (String type : List.of("rc", "ud")) {
      String theirs = "ibv_" + type + "_pingpong -d rxe1 -g 1 -s 1024 -n 20 -e -p ";
      server = start(theirs + 18600);
      PingPong.main(words(type + " client rxe0 127.0.0.1:18600 20"));
      report(type + " client", server);
      javaListens(
          type + " server",
          () -> PingPong.main(words(type + " server rxe0 127.0.0.1:18601 20")),
          theirs + "18601 127.0.0.1");
    }

    javaListens(
        "multicast from mckey",
        () -> Multicast.main(words("receive 192.0.2.1 239.1.2.4 2")),
        "mckey -s -m 239.1.2.4 -b 192.0.2.2 -C 2 -S 50");
    Future<?> receiver = listening(() -> Multicast.main(words("receive 192.0.2.1 239.1.2.5 2")));
    Multicast.main(words("send 192.0.2.2 239.1.2.5 2"));
    receiver.get();
    report("multicast", start("true"));
    runOwnPairs();
  }

  private static void runOwnPairs() throws Throwable {
    Future<?> server = started(() -> RegionServer.main(words("rxe0 1 127.0.0.1:18602 none")));
    RegionClient.main(words("rxe1 1 127.0.0.1:18602"));
    server.get();
    report("region", start("true"));

    FfmRead.main(words("rxe0 rxe1 1"));
    report("ffm", start("true"));

    server = listening(() -> DisniRead.main(words("server 192.0.2.2 7475")));
    DisniRead.main(words("client 192.0.2.2 7475"));
    server.get();
    report("disni", start("true"));
  }

  private static void javaListens(String name, Show.Action sample, String peer) throws Exception {
    Future<?> server = listening(sample);
    Process client = start(peer);
    server.get();
    report(name, client);
  }

  private static Future<?> listening(Show.Action sample) throws Exception {
    Future<?> task = started(sample);
    until(() -> task.isDone() || SAID.toString(UTF_8).contains("listening"));
    return task;
  }

  private static Future<?> started(Show.Action sample) {
    FutureTask<Object> task =
        new FutureTask<>(
            () -> {
              sample.run();
              return null;
            });
    Thread.ofPlatform().daemon().start(task);
    return task;
  }

  private static void report(String name, Process peer) throws IOException, InterruptedException {
    String theirs = outputOf(peer);
    OUT.println(name + "\t" + String.join("; ", SAID.toString(UTF_8).lines().toList()));
    OUT.println(
        name
            + " peer\tstatus "
            + peer.waitFor()
            + "; "
            + String.join("; ", theirs.lines().toList()));
    SAID.reset();
  }

  private static void until(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(50);
    }
  }

  private static Process start(String command) throws IOException {
    return new ProcessBuilder(words("timeout 200 " + command)).redirectErrorStream(true).start();
  }

  private static String outputOf(Process process) throws IOException {
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }

  private static String[] words(String line) {
    return line.split(" ", -1);
  }
}
