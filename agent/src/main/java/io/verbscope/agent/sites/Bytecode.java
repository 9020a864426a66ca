package io.verbscope.agent.sites;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import net.bytebuddy.jar.asm.ConstantDynamic;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** What the generated classes have in common. */
final class Bytecode {
  static final String OBJECT = "java/lang/Object";

  private static final Handle CLASS_DATA_AT =
      new Handle(
          Opcodes.H_INVOKESTATIC,
          Type.getInternalName(MethodHandles.class),
          "classDataAt",
          methodType(Object.class, MethodHandles.Lookup.class, String.class, Class.class, int.class)
              .descriptorString(),
          false);

  private Bytecode() {}

  /** Loads an element of the hidden class's data, which the JIT takes as a constant. */
  static void loadData(MethodVisitor code, int index, Class<?> type) {
    code.visitLdcInsn(new ConstantDynamic("_", type.descriptorString(), CLASS_DATA_AT, index));
  }

  /** How many local variables the parameters of a static method take. */
  static int localsOf(MethodType type) {
    return (Type.getArgumentsAndReturnSizes(type.descriptorString()) >> 2) - 1;
  }

  /** Keeps the collector from the object in a local variable, up to this point. */
  static void keepReachable(MethodVisitor code, int local) {
    code.visitVarInsn(Opcodes.ALOAD, local);
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        "java/lang/ref/Reference",
        "reachabilityFence",
        "(Ljava/lang/Object;)V",
        false);
  }

  static void loadParameters(MethodVisitor code, MethodType type, int firstLocal) {
    int local = firstLocal;
    for (Class<?> parameter : type.parameterList()) {
      code.visitVarInsn(Type.getType(parameter).getOpcode(Opcodes.ILOAD), local);
      local += Type.getType(parameter).getSize();
    }
  }

  static void invoke(MethodVisitor code, Class<?> owner, String method, MethodType type) {
    code.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL, Type.getInternalName(owner), method, type.descriptorString(), false);
  }

  static void returnValue(MethodVisitor code, MethodType type) {
    code.visitInsn(Type.getType(type.returnType()).getOpcode(Opcodes.IRETURN));
  }

  static void end(MethodVisitor code) {
    code.visitMaxs(0, 0);
    code.visitEnd();
  }
}
