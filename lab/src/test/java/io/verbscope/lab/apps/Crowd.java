package io.verbscope.lab.apps;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Posts once from each of many short-lived threads, and then of as many virtual ones. */
public final class Crowd {
  public static final int THREADS = 10_000;

  private static final int AT_A_TIME = 8;

  private Crowd() {}

  public static void main(String[] args) throws Exception {
    Flood flood = new Flood();
    List<WeakReference<Thread>> ended = new ArrayList<>();
    for (Thread.Builder kind :
        List.of(Thread.ofPlatform().name("platform"), Thread.ofVirtual().name("virtual"))) {
      for (int i = 0; i < THREADS; i += AT_A_TIME) {
        runSome(kind, flood, ended);
      }
    }
    for (int tries = 0; tries < 300 && !ended.isEmpty(); tries++) {
      Thread.sleep(200);
      System.gc();
      ended.removeIf(thread -> thread.refersTo(null));
    }
    System.out.println("threads kept\t" + ended.size());
    System.out.println("rings\t" + OwnRings.files().size());
  }

  private static void runSome(Thread.Builder kind, Flood flood, List<WeakReference<Thread>> ended)
      throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < AT_A_TIME; i++) {
      threads.add(
          kind.start(
              () -> {
                synchronized (flood) {
                  flood.postAndPollTwice();
                }
              }));
    }
    for (Thread thread : threads) {
      thread.join();
      ended.add(new WeakReference<>(thread));
    }
  }
}
