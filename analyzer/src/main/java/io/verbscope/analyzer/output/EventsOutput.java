package io.verbscope.analyzer.output;

import com.fasterxml.jackson.core.JsonGenerator;
import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.events.Event;
import io.verbscope.events.FieldText;
import io.verbscope.events.Format;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.Predicate;

/** Every record that passes a filter, a line each. */
public final class EventsOutput {
  private EventsOutput() {}

  public static void text(Inputs inputs, Predicate<Event> filter, boolean stacks, Writer out)
      throws InputException, IOException {
    Terminal terminal = new Terminal(out);
    int[] widths = {0, Terminal.labelWidth(inputs), 8, 20, 0};
    inputs.read(
        sighting -> {
          Event event = sighting.event();
          if (filter.test(event)) {
            String thread = Terminal.threadOf(event);
            terminal.row(
                "",
                widths,
                List.of(
                    Terminal.instant(sighting.epochNanos()),
                    sighting.source().label(),
                    thread,
                    event.type().title(),
                    details(event)));
            terminal.stack("    ", stacks ? event.stack() : null);
          }
        });
  }

  public static void json(Inputs inputs, Predicate<Event> filter, Writer out)
      throws InputException, IOException {
    try (JsonGenerator json = Json.open(out)) {
      inputs.read(
          sighting -> {
            if (filter.test(sighting.event())) {
              json.writeStartObject();
              Json.event(json, sighting);
              Json.endLine(json);
            }
          });
    }
  }

  private static String details(Event event) {
    String details = FieldText.allOf(event, field -> field.format() != Format.BINARY);
    if (event.isEntry()) {
      return "NEVER RETURNED " + details;
    }
    String took = event.duration() > 0 ? " (" + Terminal.duration(event.duration()) + ")" : "";
    return ((event.failed() ? "FAILED " : "") + details + took).strip();
  }
}
