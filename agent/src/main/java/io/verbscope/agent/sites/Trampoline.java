package io.verbscope.agent.sites;

import static java.lang.invoke.MethodType.methodType;

import io.verbscope.agent.probe.Caller;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Generates the method that stands between a call and its target. It is in a hidden class, so no
 * stack trace shows it: neither an exception's, nor that of a JFR event which it commits.
 *
 * <pre>
 * Caller call = TAP.begin();
 * if (call == null || !TAP.before(call, given each argument)) return TARGET(arguments);
 * try { result = TARGET(arguments, of which the hook may have replaced one); }
 * catch (Throwable thrown) { TAP.threw(call, thrown); throw thrown; }
 * TAP.returned(call, result);
 * return result;
 * </pre>
 */
public final class Trampoline {
  private static final String NAME = Type.getInternalName(Trampoline.class) + "Code";
  private static final String JFR_EVENT = "jdk/jfr/Event";
  private static final MethodType COMMIT = methodType(void.class, Caller.class);
  private static final int TAP = 0;
  private static final int TARGET = 1;

  private final MethodType type;
  private final int[] slots;
  private final MethodVisitor code;
  private final int callLocal;

  private Trampoline(MethodType type, int[] slots, MethodVisitor code) {
    this.type = type;
    this.slots = slots;
    this.code = code;
    callLocal = (Type.getArgumentsAndReturnSizes(type.descriptorString()) >> 2) - 1;
  }

  /**
   * {@code slots} has each parameter's place in the caller. None may be a floating-point number.
   */
  public static MethodHandle around(MethodHandle target, Tap tap, int[] slots)
      throws ReflectiveOperationException {
    // Erased, since the agent's loader cannot name the binding's classes.
    MethodType type = target.type().erase();
    ClassWriter writer = beginClass();
    new Trampoline(
            type,
            slots,
            writer.visitMethod(Opcodes.ACC_STATIC, "call", type.descriptorString(), null, null))
        .writeCall();
    MethodHandles.Lookup hidden =
        MethodHandles.lookup()
            .defineHiddenClassWithClassData(
                writer.toByteArray(), List.of(tap, target.asType(type)), true);
    return hidden.findStatic(hidden.lookupClass(), "call", type).asType(target.type());
  }

  /** Commits a caller's JFR events from a hidden frame. It takes null for a caller too. */
  static MethodHandle committer() throws ReflectiveOperationException {
    MethodHandles.Lookup hidden =
        MethodHandles.lookup().defineHiddenClass(beginClass().toByteArray(), true);
    return hidden.findStatic(hidden.lookupClass(), "commit", COMMIT);
  }

  private static ClassWriter beginClass() {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    writer.visit(Opcodes.V17, Opcodes.ACC_FINAL, NAME, null, Bytecode.OBJECT, null);
    writeCommit(
        writer.visitMethod(Opcodes.ACC_STATIC, "commit", COMMIT.descriptorString(), null, null));
    return writer;
  }

  private void writeCall() {
    Label unrecorded = new Label();
    Label calling = new Label();
    Label called = new Label();
    Label thrown = new Label();
    code.visitTryCatchBlock(calling, called, thrown, null);

    Bytecode.loadData(code, TAP, Tap.class);
    Bytecode.invoke(code, Tap.class, "begin", methodType(Caller.class));
    code.visitInsn(Opcodes.DUP);
    code.visitVarInsn(Opcodes.ASTORE, callLocal);
    code.visitJumpInsn(Opcodes.IFNULL, unrecorded);
    storeArguments();
    loadTapAndCall();
    Bytecode.invoke(code, Tap.class, "before", methodType(boolean.class, Caller.class));
    commitJfrEvents();
    code.visitJumpInsn(Opcodes.IFEQ, unrecorded);

    code.visitLabel(calling);
    Bytecode.loadData(code, TARGET, MethodHandle.class);
    loadPassedArguments();
    Bytecode.invoke(code, MethodHandle.class, "invokeExact", type);
    code.visitLabel(called);
    reportResult();
    Bytecode.returnValue(code, type);

    code.visitLabel(thrown);
    reportThrown();
    code.visitInsn(Opcodes.ATHROW);

    code.visitLabel(unrecorded);
    Bytecode.loadData(code, TARGET, MethodHandle.class);
    Bytecode.loadParameters(code, type, 0);
    Bytecode.invoke(code, MethodHandle.class, "invokeExact", type);
    Bytecode.returnValue(code, type);
    Bytecode.end(code);
  }

  private void storeArguments() {
    int local = 0;
    for (int i = 0; i < slots.length; i++) {
      Class<?> parameter = type.parameterType(i);
      if (parameter.isPrimitive()) {
        code.visitVarInsn(Opcodes.ALOAD, callLocal);
        code.visitLdcInsn(slots[i]);
        local = loadAsLong(parameter, local);
        Bytecode.invoke(
            code, Caller.class, "argument", methodType(void.class, int.class, long.class));
      } else {
        loadTapAndCall();
        code.visitLdcInsn(slots[i]);
        local = Bytecode.load(code, parameter, local);
        Bytecode.invoke(
            code,
            Tap.class,
            "reference",
            methodType(void.class, Caller.class, int.class, Object.class));
      }
    }
  }

  private void loadPassedArguments() {
    int local = 0;
    for (int i = 0; i < slots.length; i++) {
      Class<?> parameter = type.parameterType(i);
      if (parameter.isPrimitive()) {
        local = Bytecode.load(code, parameter, local);
      } else {
        code.visitVarInsn(Opcodes.ALOAD, callLocal);
        code.visitLdcInsn(slots[i]);
        local = Bytecode.load(code, parameter, local);
        Bytecode.invoke(
            code, Caller.class, "passed", methodType(Object.class, int.class, Object.class));
      }
    }
  }

  /** Takes the result from the stack, and leaves it there again. */
  private void reportResult() {
    Class<?> result = type.returnType();
    boolean isVoid = result == void.class;
    int local = callLocal + 1;
    if (!isVoid) {
      code.visitVarInsn(Type.getType(result).getOpcode(Opcodes.ISTORE), local);
    }
    loadTapAndCall();
    if (result.isPrimitive() && !isVoid) {
      loadAsLong(result, local);
    } else {
      code.visitInsn(Opcodes.LCONST_0);
    }
    if (result.isPrimitive()) {
      code.visitInsn(Opcodes.ACONST_NULL);
    } else {
      code.visitVarInsn(Opcodes.ALOAD, local);
    }
    Bytecode.invoke(
        code,
        Tap.class,
        "returned",
        methodType(void.class, Caller.class, long.class, Object.class));
    commitJfrEvents();
    if (!isVoid) {
      Bytecode.load(code, result, local);
    }
  }

  private void reportThrown() {
    int local = callLocal + 1;
    code.visitVarInsn(Opcodes.ASTORE, local);
    loadTapAndCall();
    code.visitVarInsn(Opcodes.ALOAD, local);
    Bytecode.invoke(
        code, Tap.class, "threw", methodType(void.class, Caller.class, Throwable.class));
    commitJfrEvents();
    code.visitVarInsn(Opcodes.ALOAD, local);
  }

  // In these libraries, what is narrower than an int is unsigned.
  private int loadAsLong(Class<?> primitive, int local) {
    int next = Bytecode.load(code, primitive, local);
    if (primitive == byte.class || primitive == short.class) {
      code.visitLdcInsn(primitive == byte.class ? 0xff : 0xffff);
      code.visitInsn(Opcodes.IAND);
    }
    if (primitive != long.class) {
      code.visitInsn(Opcodes.I2L);
    }
    return next;
  }

  private void loadTapAndCall() {
    Bytecode.loadData(code, TAP, Tap.class);
    code.visitVarInsn(Opcodes.ALOAD, callLocal);
  }

  private void commitJfrEvents() {
    code.visitVarInsn(Opcodes.ALOAD, callLocal);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, NAME, "commit", COMMIT.descriptorString(), false);
  }

  private static void writeCommit(MethodVisitor code) {
    Label next = new Label();
    Label done = new Label();
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitJumpInsn(Opcodes.IFNONNULL, next);
    code.visitInsn(Opcodes.RETURN);
    code.visitLabel(next);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    Bytecode.invoke(code, Caller.class, "nextJfrEvent", methodType(Object.class));
    code.visitInsn(Opcodes.DUP);
    code.visitJumpInsn(Opcodes.IFNULL, done);
    code.visitTypeInsn(Opcodes.CHECKCAST, JFR_EVENT);
    code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, JFR_EVENT, "commit", "()V", false);
    code.visitJumpInsn(Opcodes.GOTO, next);
    code.visitLabel(done);
    code.visitInsn(Opcodes.POP);
    code.visitInsn(Opcodes.RETURN);
    Bytecode.end(code);
  }
}
