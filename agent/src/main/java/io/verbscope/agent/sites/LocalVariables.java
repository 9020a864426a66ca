package io.verbscope.agent.sites;

import java.util.BitSet;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Follows which local variables of a method hold objects, and which are free. */
class LocalVariables extends MethodVisitor {
  private final BitSet objects = new BitSet();
  private int firstFree;

  /** The frames must be expanded. A constructor's object is never among the objects. */
  LocalVariables(MethodVisitor next, int access, String name, String descriptor) {
    super(Opcodes.ASM9, next);
    if ((access & Opcodes.ACC_STATIC) == 0) {
      hold(0, 1, !name.equals("<init>"));
    }
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      hold(firstFree, parameter.getSize(), parameter.getSort() >= Type.ARRAY);
    }
  }

  @Override
  public void visitFrame(int type, int count, Object[] locals, int depth, Object[] stack) {
    objects.clear();
    firstFree = 0;
    for (int i = 0; i < count; i++) {
      boolean isWide = Opcodes.LONG.equals(locals[i]) || Opcodes.DOUBLE.equals(locals[i]);
      hold(firstFree, isWide ? 2 : 1, locals[i] instanceof String);
    }
    super.visitFrame(type, count, locals, depth, stack);
  }

  @Override
  public void visitVarInsn(int opcode, int local) {
    if (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE) {
      boolean isWide = opcode == Opcodes.LSTORE || opcode == Opcodes.DSTORE;
      hold(local, isWide ? 2 : 1, opcode == Opcodes.ASTORE);
    }
    super.visitVarInsn(opcode, local);
  }

  /** No later instruction reads this variable, or any above it, without writing it first. */
  final int firstFree() {
    return firstFree;
  }

  /** Keeps the collector from every object that a variable holds, up to this point. */
  final void keepObjectsReachable() {
    for (int local = objects.nextSetBit(0); local >= 0; local = objects.nextSetBit(local + 1)) {
      Bytecode.keepReachable(mv, local);
    }
  }

  private void hold(int local, int size, boolean isObject) {
    objects.set(local, local + size, isObject);
    firstFree = Math.max(firstFree, local + size);
  }
}
