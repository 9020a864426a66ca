package io.verbscope.agent.shim;

import static java.util.Objects.requireNonNull;

import io.verbscope.agent.probe.Decoder;
import io.verbscope.agent.probe.JavaVerb;
import io.verbscope.agent.probe.Verb;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.scaffold.InstrumentedType;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.constant.IntegerConstant;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/** Puts advice around each method of the shim that is named after a known verb. */
final class ShimWeaver {
  private static final String POLL = "ibv_poll_cq";

  private ShimWeaver() {}

  static byte[] weave(
      String className, byte[] bytes, @Nullable ClassLoader loader, List<Decoder> verbs) {
    ClassFileLocator classes =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(className, bytes),
            ClassFileLocator.ForClassLoader.of(loader));
    TypeDescription type =
        TypePool.Default.WithLazyResolution.of(classes).describe(className).resolve();
    return new ByteBuddy()
        .with(TypeValidation.DISABLED)
        .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
        .with(InstrumentedType.Factory.Default.FROZEN)
        .with(Implementation.Context.Disabled.Factory.INSTANCE)
        .decorate(type, classes)
        .visit(advising(Verb.class, VerbAdvice.class, verbs))
        .visit(advising(JavaVerb.class, JavaVerbAdvice.class, verbs))
        .visit(
            Advice.to(PollAdvice.class)
                .on(method -> method.isStatic() && method.getName().equals(POLL)))
        .make()
        .getBytes();
  }

  private static AsmVisitorWrapper advising(
      Class<?> kind, Class<?> advice, List<Decoder> decoders) {
    Map<String, Integer> places = new HashMap<>();
    for (int i = 0; i < decoders.size(); i++) {
      if (kind.isInstance(decoders.get(i))) {
        places.put(decoders.get(i).function(), i);
      }
    }
    places.remove(POLL);
    return Advice.withCustomMapping()
        .bind(VerbAdvice.VerbIndex.class, indexIn(places))
        .to(advice)
        .on(method -> method.isStatic() && places.containsKey(method.getName()));
  }

  private static Advice.OffsetMapping indexIn(Map<String, Integer> places) {
    return (type, method, assigner, arguments, sort) ->
        new Advice.OffsetMapping.Target.ForStackManipulation(
            IntegerConstant.forValue(requireNonNull(places.get(method.getName()))));
  }
}
