package io.verbscope.events.jfr;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.jfr.AnnotationElement;
import jdk.jfr.Label;
import jdk.jfr.ValueDescriptor;

/** The types of a JFR file, which it describes in a tree of elements with text attributes. */
final class JfrMetadata {
  static final String THREAD = "java.lang.Thread";
  static final String STACK = "jdk.types.StackTrace";
  static final String METHOD = "jdk.types.Method";
  static final String CLASS = "java.lang.Class";
  static final String SYMBOL = "jdk.types.Symbol";
  static final String FRAME_TYPE = "jdk.types.FrameType";

  private static final String FRAME = "jdk.types.StackFrame";
  private static final String STRING = "java.lang.String";
  private static final Set<String> POOLED =
      Set.of(THREAD, STACK, METHOD, CLASS, SYMBOL, FRAME_TYPE);
  private static final long METADATA_EVENT = 0;
  // The ids below are those of the events that hold types and constants.
  private static final long FIRST_ID = 2;

  /** A field of a type. */
  record Member(String type, String name, boolean isArray, List<AnnotationElement> annotations) {
    static Member of(String type, String name, String label, AnnotationElement... units) {
      List<AnnotationElement> annotations = new ArrayList<>(List.of(units));
      annotations.add(0, new AnnotationElement(Label.class, label));
      return new Member(type, name, false, annotations);
    }

    static Member of(ValueDescriptor field) {
      return new Member(
          field.getTypeName(), field.getName(), field.isArray(), field.getAnnotationElements());
    }
  }

  private static final class Element {
    final String name;
    final Map<String, String> attributes = new LinkedHashMap<>();
    final List<Element> children = new ArrayList<>();

    Element(String name) {
      this.name = name;
    }

    Element with(String attribute, Object value) {
      attributes.put(attribute, value.toString());
      return this;
    }
  }

  private final Map<String, Long> ids = new LinkedHashMap<>();
  private final Element types = new Element("metadata");

  /** Declares the JDK's types, with the fields that {@link JfrConstants} writes. */
  JfrMetadata() {
    List.of("boolean", "int", "long", STRING).forEach(this::struct);
    struct(SYMBOL, Member.of(STRING, "string", "String")).with("simpleType", true);
    struct(FRAME_TYPE, Member.of(STRING, "description", "Description")).with("simpleType", true);
    struct(
        THREAD,
        Member.of(STRING, "osName", "OS Thread Name"),
        Member.of("long", "osThreadId", "OS Thread Id"),
        Member.of(STRING, "javaName", "Java Thread Name"),
        Member.of("long", "javaThreadId", "Java Thread Id"));
    struct(CLASS, Member.of(SYMBOL, "name", "Name"), Member.of("int", "modifiers", "Modifiers"));
    struct(
        METHOD,
        Member.of(CLASS, "type", "Type"),
        Member.of(SYMBOL, "name", "Name"),
        Member.of(SYMBOL, "descriptor", "Descriptor"),
        Member.of("int", "modifiers", "Access Modifiers"),
        Member.of("boolean", "hidden", "Hidden"));
    struct(
        FRAME,
        Member.of(METHOD, "method", "Java Method"),
        Member.of("int", "lineNumber", "Line Number"),
        Member.of("int", "bytecodeIndex", "Bytecode Index"),
        Member.of(FRAME_TYPE, "type", "Frame Type"));
    struct(
        STACK,
        Member.of("boolean", "truncated", "Truncated"),
        new Member(FRAME, "frames", true, List.of()));
  }

  long idOf(String type) {
    return requireNonNull(ids.get(type), type);
  }

  /** Returns the new type's id. */
  long declareEvent(String name, List<AnnotationElement> annotations, List<Member> members) {
    declare(name, annotations, members).with("superType", "jdk.jfr.Event");
    return idOf(name);
  }

  /** The body of the event that describes every type so far. */
  JfrBytes toEvent(long time) {
    Element root = new Element("root");
    root.children.add(types);
    root.children.add(new Element("region").with("locale", "en_US").with("gmtOffset", 0));
    Map<String, Integer> strings = new LinkedHashMap<>();
    JfrBytes tree = new JfrBytes();
    write(root, strings, tree);
    // A reader keeps the last chunk's types unless this number has changed.
    long version = ids.size();
    JfrBytes event = new JfrBytes().number(METADATA_EVENT).number(time).number(0).number(version);
    event.number(strings.size());
    strings.keySet().forEach(event::text);
    return event.add(tree);
  }

  private Element struct(String name, Member... members) {
    return declare(name, List.of(), List.of(members));
  }

  private Element declare(String name, List<AnnotationElement> annotations, List<Member> members) {
    ids.put(name, FIRST_ID + ids.size());
    Element type = new Element("class").with("name", name).with("id", idOf(name));
    types.children.add(type);
    members.forEach(member -> type.children.add(elementOf(member)));
    annotations.forEach(annotation -> type.children.add(elementOf(annotation)));
    return type;
  }

  private Element elementOf(Member member) {
    Element field = new Element("field").with("name", member.name).with("class", idOf(member.type));
    if (POOLED.contains(member.type)) {
      field.with("constantPool", true);
    }
    if (member.isArray) {
      field.with("dimension", 1);
    }
    member.annotations.forEach(annotation -> field.children.add(elementOf(annotation)));
    return field;
  }

  private Element elementOf(AnnotationElement annotation) {
    String type = annotation.getTypeName();
    List<ValueDescriptor> fields = annotation.getValueDescriptors();
    if (!ids.containsKey(type)) {
      declare(type, annotation.getAnnotationElements(), fields.stream().map(Member::of).toList())
          .with("superType", "java.lang.annotation.Annotation");
    }
    Element element = new Element("annotation").with("class", idOf(type));
    for (ValueDescriptor field : fields) {
      Object value = annotation.getValue(field.getName());
      if (value instanceof Object[] values) {
        for (int i = 0; i < values.length; i++) {
          element.with(field.getName() + "-" + i, values[i]);
        }
      } else {
        element.with(field.getName(), value);
      }
    }
    return element;
  }

  private static void write(Element element, Map<String, Integer> strings, JfrBytes out) {
    out.number(indexOf(element.name, strings)).number(element.attributes.size());
    element.attributes.forEach(
        (name, value) -> out.number(indexOf(name, strings)).number(indexOf(value, strings)));
    out.number(element.children.size());
    element.children.forEach(child -> write(child, strings, out));
  }

  private static int indexOf(String text, Map<String, Integer> strings) {
    return strings.computeIfAbsent(text, unused -> strings.size());
  }
}
