package io.verbscope.analyzer.input.jfr;

import java.util.ArrayList;
import java.util.List;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;

/** JFR's stacks in the journal's form, but for the names of source files, which JFR lacks. */
final class Stacks {
  private static final String SHIM = "io.verbscope.verbs.";

  private Stacks() {}

  /** A frame a line, from the method of the binding that the application called. */
  static String textOf(RecordedStackTrace stack) {
    List<String> lines = new ArrayList<>();
    boolean inApplication = false;
    for (RecordedFrame frame : stack.getFrames()) {
      RecordedMethod method = frame.getMethod();
      if (method == null || method.isHidden()) {
        continue;
      }
      String type = method.getType().getName();
      inApplication |= !type.startsWith(SHIM);
      if (!inApplication) {
        lines.clear();
      }
      lines.add(type + "." + method.getName() + "(" + placeOf(frame) + ")");
    }
    return String.join("\n", lines);
  }

  private static String placeOf(RecordedFrame frame) {
    if ("Native".equals(frame.getType())) {
      return "Native Method";
    }
    return "Unknown Source" + (frame.getLineNumber() < 0 ? "" : ":" + frame.getLineNumber());
  }
}
