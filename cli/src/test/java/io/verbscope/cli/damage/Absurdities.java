package io.verbscope.cli.damage;

import static io.verbscope.cli.damage.Damage.oddNumber;
import static io.verbscope.cli.damage.Damage.oneOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.Field;
import io.verbscope.events.Format;
import io.verbscope.events.catalog.Catalog;
import io.verbscope.journal.format.Manifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Changes a job's records in ways that no checksum shows. */
final class Absurdities {
  private static final List<EventType> TYPES = Catalog.all();

  private final Job job;
  private final SplittableRandom random;
  // By field name, so that an invented record refers to the objects of the others.
  private final Map<String, List<Event>> examples = new HashMap<>();

  Absurdities(Job job, SplittableRandom random) {
    this.job = job;
    this.random = random;
    for (Event event : job.events()) {
      for (Field field : event.type().fields()) {
        if (event.has(field)) {
          examples.computeIfAbsent(field.name(), _ -> new ArrayList<>()).add(event);
        }
      }
    }
  }

  void addSome() {
    for (int i = oneOf(random, 0, 0, 20, 300); i > 0; i--) {
      invent(anyProcess());
    }
    for (int i = oneOf(random, 1, 4, 16, 64); i > 0; i--) {
      change(anyProcess());
    }
    for (int i = oneOf(random, 0, 1, 3, 6); i > 0; i--) {
      spoilEverywhere(oneOf(random, anyProcess()));
    }
    for (int i = oneOf(random, 0, 0, 0, 0, 0, 1, 4); i > 0; i--) {
      Event event = oneOf(random, anyProcess());
      if (!event.type().fields().isEmpty()) {
        event.clear(oneOf(random, event.type().fields()));
      }
    }
    if (random.nextInt(4) == 0) {
      moveAClock();
    }
  }

  private List<Event> anyProcess() {
    return oneOf(random, job.processes()).events();
  }

  private void change(List<Event> events) {
    Event event = oneOf(random, events);
    switch (random.nextInt(16)) {
      case 0 -> event.time(event.time() + oddNumber(random));
      case 1 -> event.time(random.nextBoolean() ? oddNumber(random) : oneOf(random, events).time());
      case 2 -> event.duration(oddNumber(random));
      case 3 -> event.flags(random.nextInt(4));
      case 4 -> event.threadId(oddNumber(random));
      case 5 -> anyProcess().add(event);
      case 6 -> events.subList(1, events.size()).remove(event);
      case 7 -> event.threadName(new String(oddBytes(), UTF_8));
      default -> {
        if (!event.type().fields().isEmpty()) {
          spoil(event, oneOf(random, event.type().fields()));
        }
      }
    }
  }

  private void spoil(Event event, Field field) {
    if (!field.format().isBytes()) {
      event.set(field, random.nextInt(4) == 0 ? likelyNumber(field) : oddNumber(random));
    } else if (event.has(field) && event.get(field) > 0 && random.nextBoolean()) {
      event.set(field, Damage.to(event.bytes(field), random));
    } else {
      event.set(field, oddBytes());
    }
  }

  /** Records still agree with each other afterwards, so the value gets further. */
  private void spoilEverywhere(Event example) {
    if (example.type().fields().isEmpty()) {
      return;
    }
    Field field = oneOf(random, example.type().fields());
    spoil(example, field);
    for (Event event : job.events()) {
      for (Field other : event.type().fields()) {
        if (!other.name().equals(field.name()) || other.format() != field.format()) {
          continue;
        }
        if (field.format().isBytes()) {
          event.set(other, example.bytes(field));
        } else {
          event.set(other, example.get(field));
        }
      }
    }
  }

  private void invent(List<Event> events) {
    EventType type = oneOf(random, TYPES);
    Event neighbour = oneOf(random, events);
    long later = random.nextLong(oneOf(random, 100L, 100_000L, 20_000_000_000L));
    Event event = new Event(type).reset(neighbour.time() + later, oneOf(random, 1L, later));
    event.threadId(neighbour.threadId());
    event.flags(oneOf(random, 0, 0, 0, 0, 0, Event.FAILED, type.isCall() ? Event.ENTRY : 0));
    for (Field field : type.fields()) {
      if (field.format().isBytes()) {
        event.set(field, likelyBytes(field));
      } else {
        event.set(field, random.nextInt(30) == 0 ? oddNumber(random) : likelyNumber(field));
      }
    }
    events.add(event);
  }

  private long likelyNumber(Field field) {
    if (field.equals(Field.ERRNO) && random.nextInt(4) > 0) {
      return 0;
    }
    if (field.format() == Format.CODE && !field.names().asMap().isEmpty()) {
      return oneOf(random, List.copyOf(field.names().asMap().keySet()));
    }
    Event example = exampleOf(field);
    return example == null ? random.nextInt(3) : example.get(namesake(example, field));
  }

  private byte[] likelyBytes(Field field) {
    Event example = exampleOf(field);
    return example != null && namesake(example, field).format().isBytes()
        ? example.bytes(namesake(example, field))
        : oddBytes();
  }

  private Event exampleOf(Field field) {
    List<Event> found = examples.get(field.name());
    return found == null ? null : oneOf(random, found);
  }

  private static Field namesake(Event example, Field field) {
    return example.type().fields().stream()
        .filter(other -> other.name().equals(field.name()))
        .findFirst()
        .orElseThrow();
  }

  private byte[] oddBytes() {
    if (random.nextBoolean()) {
      String text = oneOf(random, "", " ", "\n", "-1", "9".repeat(30), "a:b", "%s $1 \\ (", "../x");
      return text.getBytes(UTF_8);
    }
    byte[] bytes = new byte[oneOf(random, 1, 4, 4, 16, 16, 17, 300, Event.MAX_BYTES)];
    random.nextBytes(bytes);
    return bytes;
  }

  private void moveAClock() {
    int index = random.nextInt(job.processes().size());
    Job.Recorded process = job.processes().get(index);
    Manifest sound = process.manifest();
    long offset = oneOf(random, 0L, sound.epochOffset()) + oddNumber(random);
    Manifest moved =
        new Manifest("other", oddNumber(random), sound.application(), "", "", "other", offset);
    job.processes().set(index, new Job.Recorded(moved, process.events()));
  }
}
