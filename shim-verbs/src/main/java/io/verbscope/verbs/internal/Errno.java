package io.verbscope.verbs.internal;

import org.jspecify.annotations.Nullable;

/** The errno values that error messages name or explain. */
public enum Errno {
  EPERM(1),
  ENOENT(2),
  EIO(5),
  EAGAIN(11),
  ENOMEM(12),
  EACCES(13),
  EFAULT(14),
  EBUSY(16),
  ENODEV(19),
  EINVAL(22),
  EMFILE(24),
  ENOSYS(38),
  ENODATA(61),
  EOPNOTSUPP(95),
  ENETUNREACH(101),
  ETIMEDOUT(110);

  private final int value;

  Errno(int value) {
    this.value = value;
  }

  public int value() {
    return value;
  }

  public static @Nullable Errno of(int value) {
    for (Errno errno : values()) {
      if (errno.value == value) {
        return errno;
      }
    }
    return null;
  }
}
