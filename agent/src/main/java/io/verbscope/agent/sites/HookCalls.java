package io.verbscope.agent.sites;

import io.verbscope.agent.probe.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.verbscope.CallHooks;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Writes the calls of {@link CallHooks} around one call. The arguments are passed one by one, since
 * a compiled frame has room for those of every method that is inlined in it.
 */
final class HookCalls {
  /** The class of the first of the two local variables that last through the call. */
  static final String HOOKS = Type.getInternalName(CallHooks.class);

  private static final String OBJECT = "Ljava/lang/Object;";

  /** An argument in a local variable, and its place in the {@link Caller}. */
  record Argument(Type type, int local, int slot) {
    void load(MethodVisitor code) {
      code.visitVarInsn(type.getOpcode(Opcodes.ILOAD), local);
    }

    boolean isObject() {
      return type.getSort() >= Type.ARRAY;
    }
  }

  private final MethodVisitor code;
  private final int hooks;
  private final int call;

  /** It uses two local variables, from {@code firstFree} on. */
  HookCalls(MethodVisitor code, int firstFree) {
    this.code = code;
    hooks = firstFree;
    call = firstFree + 1;
  }

  /** The parameters of a method. None may be a floating-point number. */
  static List<Argument> argumentsOf(Type[] types, int firstLocal, IntUnaryOperator slots) {
    List<Argument> arguments = new ArrayList<>();
    int local = firstLocal;
    for (int i = 0; i < types.length; i++) {
      arguments.add(new Argument(types[i], local, slots.applyAsInt(i)));
      local += types[i].getSize();
    }
    return arguments;
  }

  /** Takes the hooks from the stack. */
  void begin(List<Argument> arguments) {
    code.visitInsn(Opcodes.DUP);
    code.visitVarInsn(Opcodes.ASTORE, hooks);
    invoke("begin", "()" + OBJECT);
    code.visitVarInsn(Opcodes.ASTORE, call);
    for (Argument argument : arguments) {
      loadWithSlot(argument);
      if (argument.isObject()) {
        invoke("reference", "(" + OBJECT + "I" + OBJECT + ")V");
      } else {
        widen(argument.type);
        invoke("number", "(" + OBJECT + "IJ)V");
      }
    }
  }

  /** Shows the hooks the object that the call is about, which {@code load} puts on the stack. */
  void self(Runnable load) {
    loadHooksAndCall();
    code.visitLdcInsn(Caller.SELF);
    load.run();
    invoke("reference", "(" + OBJECT + "I" + OBJECT + ")V");
  }

  /** Leaves the arguments on the stack, of which the hooks may have replaced one. */
  void before(List<Argument> arguments) {
    loadHooksAndCall();
    invoke("before", "(" + OBJECT + ")" + OBJECT);
    code.visitVarInsn(Opcodes.ASTORE, call);
    for (Argument argument : arguments) {
      if (argument.isObject() && argument.slot != Caller.SELF) {
        loadWithSlot(argument);
        invoke("passed", "(" + OBJECT + "I" + OBJECT + ")" + OBJECT);
        code.visitTypeInsn(Opcodes.CHECKCAST, argument.type.getInternalName());
        code.visitVarInsn(Opcodes.ASTORE, argument.local);
      }
    }
    arguments.forEach(argument -> argument.load(code));
  }

  /** Leaves the result on the stack, where it finds it. */
  void returned(Type type, int spareLocal) {
    Argument result = new Argument(type, spareLocal, 0);
    boolean isVoid = type.getSize() == 0;
    if (!isVoid) {
      code.visitVarInsn(type.getOpcode(Opcodes.ISTORE), spareLocal);
    }
    loadHooksAndCall();
    if (isVoid || result.isObject()) {
      code.visitInsn(Opcodes.LCONST_0);
    } else {
      result.load(code);
      widen(type);
    }
    if (result.isObject()) {
      result.load(code);
    } else {
      code.visitInsn(Opcodes.ACONST_NULL);
    }
    invoke("returned", "(" + OBJECT + "J" + OBJECT + ")V");
    if (!isVoid) {
      result.load(code);
    }
  }

  /** Leaves the exception on the stack, where it finds it. */
  void threw(int spareLocal) {
    code.visitVarInsn(Opcodes.ASTORE, spareLocal);
    loadHooksAndCall();
    code.visitVarInsn(Opcodes.ALOAD, spareLocal);
    invoke("threw", "(" + OBJECT + "Ljava/lang/Throwable;)V");
    code.visitVarInsn(Opcodes.ALOAD, spareLocal);
  }

  // In these libraries, what is narrower than an int is unsigned.
  private void widen(Type primitive) {
    int sort = primitive.getSort();
    if (sort == Type.BYTE || sort == Type.SHORT) {
      code.visitLdcInsn(sort == Type.BYTE ? 0xff : 0xffff);
      code.visitInsn(Opcodes.IAND);
    }
    if (sort != Type.LONG) {
      code.visitInsn(Opcodes.I2L);
    }
  }

  private void loadWithSlot(Argument argument) {
    loadHooksAndCall();
    code.visitLdcInsn(argument.slot);
    argument.load(code);
  }

  private void loadHooksAndCall() {
    code.visitVarInsn(Opcodes.ALOAD, hooks);
    code.visitVarInsn(Opcodes.ALOAD, call);
  }

  private void invoke(String method, String descriptor) {
    code.visitMethodInsn(Opcodes.INVOKEINTERFACE, HOOKS, method, descriptor, true);
  }
}
