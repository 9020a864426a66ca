package io.verbscope.agent.isolation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Sends the agent's Chronicle and SLF4J to {@link PrivateSystem} for what is process-wide.
 * Chronicle would otherwise obey the application's settings, and copy any {@code system.properties}
 * file in the working folder into them.
 */
final class LibraryRewriter implements ClassFileTransformer {
  private final ClassLoader agentLoader;

  LibraryRewriter(ClassLoader agentLoader) {
    this.agentLoader = agentLoader;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (name == null || !agentLoader.equals(loader)) {
      return null;
    }
    return name.startsWith("net/openhft/") || name.startsWith("org/slf4j/")
        ? Redirection.apply(bytes)
        : null;
  }

  private static final class Redirection extends ClassVisitor {
    private static final Map<String, String> OWNERS =
        Map.of(
            "getProperty", "java/lang/System",
            "getProperties", "java/lang/System",
            "setProperty", "java/lang/System",
            "currentTimeMillis", "java/lang/System",
            "getBoolean", "java/lang/Boolean",
            "getInteger", "java/lang/Integer",
            "getLong", "java/lang/Long",
            "addShutdownHook", "java/lang/Runtime");

    private Redirection(ClassVisitor next) {
      super(Opcodes.ASM9, next);
    }

    static byte @Nullable [] apply(byte[] bytes) {
      String constants = new String(bytes, ISO_8859_1);
      for (Map.Entry<String, String> method : OWNERS.entrySet()) {
        if (constants.contains(method.getKey()) && constants.contains(method.getValue())) {
          ClassReader reader = new ClassReader(bytes);
          ClassWriter writer = new ClassWriter(reader, 0);
          reader.accept(new Redirection(writer), 0);
          return writer.toByteArray();
        }
      }
      return null;
    }

    @Override
    public MethodVisitor visitMethod(
        int access,
        String name,
        String descriptor,
        @Nullable String signature,
        String @Nullable [] exceptions) {
      return new MethodVisitor(
          api, super.visitMethod(access, name, descriptor, signature, exceptions)) {
        @Override
        public void visitMethodInsn(
            int opcode, String owner, String method, String type, boolean isInterface) {
          if (owner.equals(OWNERS.get(method))) {
            String staticType =
                opcode == Opcodes.INVOKESTATIC ? type : "(L" + owner + ";" + type.substring(1);
            super.visitMethodInsn(
                Opcodes.INVOKESTATIC,
                Type.getInternalName(PrivateSystem.class),
                method,
                staticType,
                false);
          } else {
            super.visitMethodInsn(opcode, owner, method, type, isInterface);
          }
        }
      };
    }
  }
}
