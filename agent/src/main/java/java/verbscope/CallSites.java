package java.verbscope;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** Links the {@code invokedynamic} sites at the calls of a binding's native methods. */
public abstract class CallSites {
  /** The name of a site that stands in for a call. */
  public static final String CALL = "call";

  /** The name of a site that gives the {@link CallHooks} for a call. */
  public static final String HOOKS = "hooks";

  private static volatile @Nullable CallSites installed;

  protected CallSites() {}

  public static void install(@Nullable CallSites sites) {
    installed = sites;
  }

  /**
   * Where a site takes the arguments of a static method, it takes one more: the object that is
   * calling.
   */
  public static CallSite link(
      MethodHandles.Lookup caller,
      String site,
      MethodType type,
      String probe,
      MethodHandle target) {
    MethodHandle plain = unrecorded(site, type, target);
    CallSites sites = installed;
    MethodHandle linked = sites == null ? plain : sites.onLink(probe, site, caller, target, plain);
    return new ConstantCallSite(linked.asType(type));
  }

  private static MethodHandle unrecorded(String site, MethodType type, MethodHandle target) {
    if (site.equals(HOOKS)) {
      return MethodHandles.constant(CallHooks.class, new CallHooks.None());
    }
    int count = target.type().parameterCount();
    return MethodHandles.dropArguments(
        target, count, type.parameterList().subList(count, type.parameterCount()));
  }

  /** Returns {@code plain}, or what records in its place. Never throws. */
  protected abstract MethodHandle onLink(
      String probe,
      String site,
      MethodHandles.Lookup caller,
      MethodHandle target,
      MethodHandle plain);
}
