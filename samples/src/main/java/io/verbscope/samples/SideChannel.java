package io.verbscope.samples;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;

/** A TCP connection, over which two ends tell each other what RDMA needs to be told. */
public final class SideChannel implements AutoCloseable {
  public static final int PATIENCE_MILLIS = 120_000;

  private static final int RETRY_MILLIS = 50;

  private final Socket socket;
  private final DataInputStream in;
  private final DataOutputStream out;

  public SideChannel(Socket socket) throws IOException {
    this.socket = socket;
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(PATIENCE_MILLIS);
    in = new DataInputStream(socket.getInputStream());
    out = new DataOutputStream(socket.getOutputStream());
  }

  /** Connects to {@code HOST:PORT}, waiting for the server to start. */
  public static SideChannel connect(String server) throws IOException, InterruptedException {
    InetSocketAddress address = addressOf(server);
    for (int waited = 0; ; waited += RETRY_MILLIS) {
      try {
        return new SideChannel(new Socket(address.getAddress(), address.getPort()));
      } catch (ConnectException refused) {
        if (waited >= PATIENCE_MILLIS) {
          throw refused;
        }
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  public static InetSocketAddress addressOf(String hostAndPort) throws UnknownHostException {
    int colon = hostAndPort.lastIndexOf(':');
    if (colon < 1) {
      throw new IllegalArgumentException("Expected HOST:PORT, not " + hostAndPort);
    }
    InetAddress host = InetAddress.getAllByName(hostAndPort.substring(0, colon))[0];
    return new InetSocketAddress(host, Integer.parseInt(hostAndPort.substring(colon + 1)));
  }

  public DataInputStream in() {
    return in;
  }

  public DataOutputStream out() {
    return out;
  }

  /** Returns when both ends have got this far. */
  public void meet() throws IOException {
    out.writeByte(0);
    in.readByte();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
