package io.verbscope.verbs;

import io.verbscope.verbs.internal.Errno;
import io.verbscope.verbs.internal.Ibv;

/** Turns C's results into exceptions that name the call, the errno and the likely reason. */
final class Failures {
  private Failures() {}

  /** Checks an {@code int} result. Providers differ on the sign of the errno that they return. */
  static void check(String call, int result, String detail) {
    if (result != 0) {
      throw new VerbsException(call, Math.abs(result), detail);
    }
  }

  static long pointer(String call, long result, String detail) {
    if (Ibv.isError(result)) {
      throw new VerbsException(call, (int) -result, detail);
    }
    return result;
  }

  static String describe(String call, int errno, String detail) {
    String failed = call + (detail.isEmpty() ? "" : " (" + detail + ")") + " failed";
    if (errno == Ibv.NO_ERRNO) {
      return failed;
    }
    Errno known = Errno.of(errno);
    if (known == null) {
      return failed + " with errno " + errno;
    }
    String reason = likelyReason(call + " " + known);
    return failed + " with " + known + " (" + errno + ")" + (reason.isEmpty() ? "" : ": " + reason);
  }

  private static String likelyReason(String callAndErrno) {
    return switch (callAndErrno) {
      case "ibv_open_device EACCES", "ibv_open_device EPERM" ->
          "this user may not open /dev/infiniband/uverbs*";
      case "ibv_query_port EINVAL" -> "there is no such port; they are numbered from 1";
      case "ibv_query_pkey ENOENT", "ibv_query_gid_ex EINVAL" -> "there is no such port or index";
      case "ibv_query_gid_ex ENODATA" -> "that entry of the GID table is empty";
      case "ibv_reg_mr ENOMEM", "ibv_reg_mr EPERM" ->
          "the limit on locked memory (ulimit -l) may be too low";
      case "ibv_reg_mr EINVAL" ->
          "REMOTE_WRITE and REMOTE_ATOMIC need LOCAL_WRITE, and the length must not be 0";
      case "ibv_create_cq EINVAL", "ibv_create_qp EINVAL" ->
          "a size may be beyond the device's limits";
      case "ibv_modify_qp EINVAL" ->
          "the transition lacks an attribute, has one too many, or has a bad value";
      case "ibv_modify_qp ETIMEDOUT", "ibv_modify_qp ENETUNREACH" ->
          "the destination GID cannot be reached from the source GID";
      case "ibv_post_send ENOMEM", "ibv_post_recv ENOMEM" ->
          "the queue is full; poll its completions, and signal some sends";
      case "ibv_post_send EINVAL", "ibv_post_recv EINVAL" ->
          "the queue pair is not ready, or the request has too many buffers";
      default -> "";
    };
  }
}
